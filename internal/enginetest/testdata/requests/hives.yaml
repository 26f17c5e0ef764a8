apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: hives.bees.example.com}
spec:
  group: bees.example.com
  scope: Namespaced
  names: {kind: Hive, plural: hives}
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
        scale: {specReplicasPath: .spec.boxes, statusReplicasPath: .status.boxes}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              x-kubernetes-validations:
                - {rule: "self.boxes != 13", message: is unlucky, fieldPath: .boxes}
              properties:
                boxes: {type: integer, default: 1, maximum: 50}
                site: {type: string}
                roof: {type: string}
                flowers: {type: array, items: {type: string}}
                frames:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [slot]
                  items:
                    type: object
                    required: [slot]
                    properties: {slot: {type: string}, comb: {type: string}}
            status:
              type: object
              properties: {boxes: {type: integer}, honey: {type: integer, minimum: 0}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: smokers.bees.example.com}
spec:
  group: bees.example.com
  scope: Cluster
  names: {kind: Smoker, plural: smokers}
  versions:
    - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
