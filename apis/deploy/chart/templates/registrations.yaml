{{- if .Values.webhook.enabled }}
{{- $name := include "karpenter-apis.name" . }}
{{- range include "karpenter-apis.objects" (list $ "registrations") | fromYamlArray }}
{{- $_ := set .metadata "name" $name }}
{{- if eq $.Values.certificate.source "cert-manager" }}
{{- $_ := set .metadata "annotations" (dict "cert-manager.io/inject-ca-from" (printf "%s/%s-tls" $.Release.Namespace $name)) }}
{{- end }}
{{- range .webhooks }}
{{- $_ := mergeOverwrite .clientConfig.service (dict "name" $name "namespace" $.Release.Namespace) }}
{{- end }}
---
{{ toYaml . }}
{{- end }}
{{- end }}
