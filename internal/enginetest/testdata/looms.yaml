apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: looms.weaving.example.com}
spec:
  group: weaving.example.com
  names: {kind: Loom, plural: looms}
  scope: Namespaced
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          x-kubernetes-validations:
            - {rule: "self.?spec.?trial.orValue('') != 'root'", message: "spec.trial: is refused at the root"}
          properties:
            spec:
              type: object
              default: {}
              x-kubernetes-validations:
                - {rule: "self.?trial.orValue('') != 'crash' || self.width > 0", message: needs a width}
                - rule: "self.?trial.orValue('') != 'computed'"
                  messageExpression: "'no ' + self.trial + ' trial'"
                  fieldPath: .trial
                - rule: "self.?trial.orValue('') != 'crash'"
                  messageExpression: "'width in body must be no more than 9 characters'"
              properties:
                trial: {type: string, maxLength: 20}
                width: {type: integer, maximum: 100}
                shafts: {type: integer, default: 4}
                wool: {type: string, nullable: true}
                colour:
                  type: string
                  maxLength: 20
                  x-kubernetes-validations: [{rule: self != 'mauve', message: may not be mauve}]
                threads:
                  type: array
                  maxItems: 200
                  items:
                    type: integer
                    x-kubernetes-validations: [{rule: self > 0, message: must be positive}]
            status:
              type: object
              properties:
                rows:
                  type: integer
                  x-kubernetes-validations: [{rule: self >= oldSelf, message: cannot go down}]
    - name: v2
      served: true
      storage: false
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                trial: {type: string}
                width: {type: integer, maximum: 50}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: mills.weaving.example.com}
spec:
  group: weaving.example.com
  names: {kind: Mill, plural: mills}
  scope: Cluster
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            widest: {type: integer, default: 10}
