apiVersion: printing.example.com/v1
kind: Press
metadata: {name: albion}
spec: {}
