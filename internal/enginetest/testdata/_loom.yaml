apiVersion: weaving.example.com/v1
kind: Loom
metadata: {name: oak}
spec: {}
