{{- if ne .Values.policies.mode "disabled" }}
{{- range include "karpenter-apis.objects" (list $ "validating") | fromYamlArray }}
{{- if and (eq .kind "ValidatingAdmissionPolicyBinding") (eq $.Values.policies.mode "warn") }}
{{- $_ := set .spec "validationActions" (list "Warn" "Audit") }}
{{- end }}
---
{{ toYaml . }}
{{- end }}
{{- end }}

{{- with $version := include "karpenter-apis.mutatingVersion" . }}
{{- range include "karpenter-apis.objects" (list $ "mutating") | fromYamlArray }}
---
{{ set . "apiVersion" $version | toYaml }}
{{- end }}
{{- end }}
