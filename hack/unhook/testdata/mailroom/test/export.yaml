apiVersion: v1
items:
- apiVersion: mail.example.com/v1
  kind: Mailbox
  metadata:
    creationTimestamp: "2024-03-01T09:00:00Z"
    finalizers:
    - mail.example.com/storage
    generation: 1
    name: sales
    namespace: shop
    resourceVersion: "4107"
    uid: 6f0c1b52-3a51-4f0e-9d0c-0d6a1f7a2c11
  spec:
    address: sales@example.com
    quotaMiB: 2048
  status:
    usedMiB: 310
- apiVersion: mail.example.com/v1
  kind: Mailbox
  metadata:
    creationTimestamp: "2024-03-02T09:00:00Z"
    finalizers:
    - mail.example.com/storage
    generation: 2
    name: returns
    namespace: shop
    resourceVersion: "5230"
    uid: 0b7e6a0e-58c4-4c7b-8a43-7e2f5d9b6e02
  spec:
    address: returns@example.com
    forwardTo:
    - returns@example.com
    quotaMiB: 512
  status:
    usedMiB: 12
kind: List
metadata:
  resourceVersion: ""
