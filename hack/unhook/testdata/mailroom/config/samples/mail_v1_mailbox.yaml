apiVersion: mail.example.com/v1
kind: Mailbox
metadata:
  name: sales
spec:
  address: sales@example.com
  quotaMiB: 2048
