# The rules use only what Kubernetes 1.25 compiles.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: presses.printing.example.com}
spec:
  group: printing.example.com
  names: {kind: Press, plural: presses}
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
            - {rule: "!has(self.spec.trial) || self.spec.trial != 'root'", message: "spec.trial: is refused"}
            - rule: "!has(self.spec.trial) || self.spec.trial != 'root-forbidden'"
              message: "spec.trial: is forbidden"
              reason: FieldValueForbidden
            - rule: "!has(self.spec.trial) || self.spec.trial != 'root-required'"
              message: "spec.ink: is needed"
              reason: FieldValueRequired
          properties:
            # Each rule that is always true computes a message, so only its wording shows that a cause is the schema's.
            metadata:
              type: object
              properties:
                name:
                  type: string
                  x-kubernetes-validations: [{rule: "true", messageExpression: "'never'"}]
            spec:
              type: object
              x-kubernetes-validations:
                - {rule: "!has(self.trial) || self.trial != 'crash' || self.pages > 0", message: needs pages}
                - {rule: "!has(self.trial) || self.trial != 'placed'", message: is placed, fieldPath: .ink}
                - rule: "!has(self.trial) || self.trial != 'twice'"
                  message: is dropped
                  reason: FieldValueDuplicate
              properties:
                trial: {type: string, maxLength: 60}
                # The webhook answers with this.
                reply: {type: object, x-kubernetes-preserve-unknown-fields: true}
                pages:
                  type: integer
                  maximum: 100
                  x-kubernetes-validations: [{rule: self != 13, messageExpression: "'is unlucky'"}]
                copies: {type: integer, format: int32}
                ink:
                  type: string
                  enum: [black, red, white]
                  x-kubernetes-validations: [{rule: self != 'white', messageExpression: "'does not show'"}]
                title:
                  type: string
                  maxLength: 40
                  pattern: '^[A-Z]'
                  x-kubernetes-validations:
                    - {rule: self != 'Untitled'}
                    - {rule: self != 'Lost', messageExpression: "['a'][size(self)]"}
                fonts:
                  type: array
                  maxItems: 2
                  items: {type: string, maxLength: 10}
                  x-kubernetes-validations: [{rule: "true", messageExpression: "'never'"}]
                plates:
                  type: array
                  maxItems: 12
                  x-kubernetes-list-type: set
                  items:
                    type: integer
                    x-kubernetes-validations: [{rule: self >= 0, messageExpression: "'is negative'"}]
                margins:
                  type: object
                  maxProperties: 4
                  additionalProperties:
                    type: integer
                    x-kubernetes-validations: [{rule: self > 0, message: must be positive}]
                cover:
                  type: object
                  required: [board]
                  properties:
                    board:
                      type: string
                      x-kubernetes-validations: [{rule: "true", messageExpression: "'never'"}]
                binding:
                  type: object
                  oneOf: [{required: [glue]}, {required: [thread]}]
                  properties: {glue: {type: boolean}, thread: {type: boolean}}
                gutter:
                  x-kubernetes-int-or-string: true
                  x-kubernetes-validations: [{rule: self > 0, message: must be positive}]
                # This rule is cheap enough to be installed, and too costly to run on a full list.
                signatures:
                  type: array
                  maxItems: 70
                  items: {type: integer}
                  x-kubernetes-validations:
                    - {rule: "self.all(a, self.all(b, self.all(c, a + b + c >= 0)))", message: is negative}
            status:
              type: object
              properties:
                printed: {type: integer, minimum: 0}
