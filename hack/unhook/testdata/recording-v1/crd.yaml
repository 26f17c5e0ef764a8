apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: kilns.pottery.example.com
spec:
  group: pottery.example.com
  names: {kind: Kiln, plural: kilns}
  scope: Namespaced
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          properties:
            spec:
              type: object
              required: [fuel]
              properties:
                fuel:
                  type: string
                  enum: [gas, wood]
                  x-kubernetes-validations: [{rule: self == oldSelf, message: cannot be changed}]
                heat:
                  type: integer
                  x-kubernetes-validations: [{rule: self <= 1300, message: must be at most 1300}]
                shelves: {type: integer, default: 3}
            status:
              type: object
              properties:
                firing: {type: boolean}
