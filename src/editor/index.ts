export { editDocument, editObstacle } from "./edit-document.js";
export { writeDocument } from "./write-document.js";
