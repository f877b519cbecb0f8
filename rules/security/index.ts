import type { Rule } from "../../src/rule.js";
import forbiddenCapability from "./forbidden-capability.js";
import forbiddenSelinuxOption from "./forbidden-selinux-option.js";
import forbiddenVolume from "./forbidden-volume.js";
import hostInProbe from "./host-in-probe.js";
import hostNamespace from "./host-namespace.js";
import hostPort from "./host-port.js";
import hostProcess from "./host-process.js";
import mayRunAsRoot from "./may-run-as-root.js";
import missingSeccompProfile from "./missing-seccomp-profile.js";
import privilegeEscalation from "./privilege-escalation.js";
import privilegedContainer from "./privileged-container.js";
import rootUser from "./root-user.js";
import unconfinedApparmor from "./unconfined-apparmor.js";
import unconfinedSeccomp from "./unconfined-seccomp.js";
import undroppedCapabilities from "./undropped-capabilities.js";
import unmaskedProcMount from "./unmasked-proc-mount.js";
import unsafeSysctl from "./unsafe-sysctl.js";

export const securityRules: readonly Rule[] = [
  privilegedContainer,
  hostNamespace,
  hostPort,
  hostProcess,
  hostInProbe,
  forbiddenVolume,
  forbiddenCapability,
  unconfinedApparmor,
  forbiddenSelinuxOption,
  unmaskedProcMount,
  unconfinedSeccomp,
  unsafeSysctl,
  privilegeEscalation,
  mayRunAsRoot,
  rootUser,
  missingSeccompProfile,
  undroppedCapabilities,
];
