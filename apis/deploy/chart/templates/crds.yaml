{{- /* Helm never upgrades what is in crds/, so these are templates. Uninstalling keeps them, and so every object. */}}
{{- range include "karpenter-apis.objects" (list $ "crds") | fromYamlArray }}
{{- $_ := set .metadata.annotations "helm.sh/resource-policy" "keep" }}
---
{{ toYaml . }}
{{- end }}
