apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: casks.cellar.example.com}
spec:
  group: cellar.example.com
  scope: Namespaced
  names: {kind: Cask, plural: casks}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          properties:
            spec:
              type: object
              properties:
                grape: {type: string}
                stamp: {type: string}
                rest: {type: string}
                litres: {type: integer}
                wood:
                  type: object
                  properties: {forest: {type: string}, toast: {type: integer}}
                taps:
                  type: array
                  items:
                    type: object
                    properties: {name: {type: string}, bore: {type: integer}}
