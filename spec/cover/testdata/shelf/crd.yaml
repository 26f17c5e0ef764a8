apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: shelves.example.com
spec:
  group: example.com
  names: {kind: Shelf, plural: shelves}
  scope: Namespaced
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              required: [wood, label]
              x-kubernetes-validations:
                - rule: "!has(self.low) || !has(self.high) || self.low <= self.high"
                - rule: "self.label != 'void'"
              properties:
                wood:
                  type: string
                  enum: [oak, ash, elm]
                  x-kubernetes-validations:
                    - {rule: "oldSelf == 'ash' || self == oldSelf", message: only ash can be replaced}
                label: {type: string, pattern: "^[a-z]+$", minLength: 1, maxLength: 4}
                finish: {type: string, enum: [oil, wax], default: oil}
                low: {type: integer, minimum: 0}
                high: {type: integer, maximum: 9, exclusiveMaximum: true}
                built: {type: string, format: date}
                note: {type: string, nullable: true}
                owner: {type: string}
                extra: {type: object, x-kubernetes-preserve-unknown-fields: true}
                door:
                  type: object
                  properties: {glass: {type: boolean}, wire: {type: boolean}}
                  oneOf: [{required: [glass]}, {required: [wire]}]
                pegs:
                  type: array
                  x-kubernetes-list-type: set
                  items: {type: integer}
                  maxItems: 100000
                  x-kubernetes-validations:
                    - {rule: "self.all(p, p in [1, 2, 3])", message: a peg is 1 to 3}
                books:
                  type: array
                  maxItems: 2
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [title]
                  items:
                    type: object
                    required: [title]
                    properties:
                      title: {type: string}
                      pages:
                        type: integer
                        x-kubernetes-validations:
                          - {rule: "self >= oldSelf.orValue(1)", optionalOldSelf: true, messageExpression: "'too thin'"}
