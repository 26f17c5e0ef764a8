apiVersion: pottery.example.com/v1
kind: Kiln
metadata: {name: cool}
spec: {fuel: gas}
---
apiVersion: pottery.example.com/v1
kind: Kiln
metadata: {name: crowded}
spec: {fuel: gas, shelves: 12}
