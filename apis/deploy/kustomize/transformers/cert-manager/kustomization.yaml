# Makes cert-manager's DNS name, Secret names and CA injection follow the final
# names. A component runs before its overlay renames anything; a transformer runs after.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - replacements.yaml
