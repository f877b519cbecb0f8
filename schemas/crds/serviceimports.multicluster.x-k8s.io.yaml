# The ServiceImport API of Multi-Cluster Services (mcs-api v0.5.0), as the fix of missing-mcs-crds inserts it.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: serviceimports.multicluster.x-k8s.io
spec:
  group: multicluster.x-k8s.io
  scope: Namespaced
  names:
    kind: ServiceImport
    plural: serviceimports
    singular: serviceimport
    shortNames: [svcim, svcimport]
  versions:
    - name: v1alpha1
      served: true
      storage: false
      subresources:
        status: {}
      additionalPrinterColumns: &columns
        - { name: Type, type: string, jsonPath: .spec.type }
        - { name: IP, type: string, jsonPath: .spec.ips }
        - { name: Age, type: date, jsonPath: .metadata.creationTimestamp }
      schema: &schema
        openAPIV3Schema:
          type: object
          properties:
            apiVersion: { type: string }
            kind: { type: string }
            metadata: { type: object }
            spec:
              type: object
              required: [ports, type]
              properties:
                type: { type: string, enum: [ClusterSetIP, Headless] }
                ports:
                  type: array
                  x-kubernetes-list-type: atomic
                  items:
                    type: object
                    required: [port]
                    properties:
                      name: { type: string }
                      protocol: { type: string }
                      appProtocol: { type: string }
                      port: { type: integer, format: int32 }
                ips:
                  type: array
                  maxItems: 2
                  items: { type: string }
                ipFamilies:
                  type: array
                  maxItems: 2
                  items: { type: string }
                sessionAffinity: { type: string }
                sessionAffinityConfig:
                  type: object
                  properties:
                    clientIP:
                      type: object
                      properties:
                        timeoutSeconds: { type: integer, format: int32 }
                internalTrafficPolicy: { type: string }
                trafficDistribution: { type: string }
            status:
              type: object
              properties:
                clusters:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [cluster]
                  items:
                    type: object
                    required: [cluster]
                    properties:
                      cluster: { type: string }
                conditions:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [type]
                  items:
                    type: object
                    required: [type, status, reason, message, lastTransitionTime]
                    properties:
                      type:
                        type: string
                        maxLength: 316
                        pattern: '^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$'
                      status: { type: string, enum: ["True", "False", "Unknown"] }
                      reason:
                        type: string
                        minLength: 1
                        maxLength: 1024
                        pattern: "^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$"
                      message: { type: string, maxLength: 32768 }
                      lastTransitionTime: { type: string, format: date-time }
                      observedGeneration: { type: integer, format: int64, minimum: 0 }
    - name: v1beta1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns: *columns
      schema: *schema
