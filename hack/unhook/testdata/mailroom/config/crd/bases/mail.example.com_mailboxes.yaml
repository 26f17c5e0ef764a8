apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: mailboxes.mail.example.com
spec:
  group: mail.example.com
  names: {kind: Mailbox, listKind: MailboxList, plural: mailboxes, singular: mailbox}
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
            required: [address]
            properties:
              address:
                type: string
                maxLength: 254
              quotaMiB:
                type: integer
                minimum: 1
                maximum: 1048576
              forwardTo:
                type: array
                maxItems: 20
                items: {type: string, maxLength: 254}
          status:
            type: object
            properties:
              usedMiB: {type: integer}
