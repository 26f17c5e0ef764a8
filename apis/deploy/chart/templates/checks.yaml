{{- if and .Values.requireNodePoolDefaults (not .Values.webhook.enabled) (not (include "karpenter-apis.mutatingVersion" .)) }}
  {{- $mend := "set policies.mode=deny" }}
  {{- if eq .Values.policies.mode "deny" }}
    {{- $mend = printf "use Kubernetes 1.36 or later, not %s (1.34 will do with the feature gate and policies.mutatingBeta=true)" .Capabilities.KubeVersion.Version }}
  {{- end }}
  {{- fail (printf "nothing would add a NodePool's default requirements: keep webhook.enabled=true, or %s, or set requireNodePoolDefaults=false" $mend) }}
{{- end }}

{{- if .Values.webhook.enabled }}
  {{- with .Values.certificate }}
    {{- if and .issuerRef (ne .source "cert-manager") }}
      {{- fail "certificate.issuerRef would be ignored: set certificate.source=cert-manager, or remove it" }}
    {{- end }}
    {{- if ge (include "karpenter-apis.seconds" .renewBefore | int64) (include "karpenter-apis.seconds" .duration | int64) }}
      {{- fail (printf "certificate.renewBefore (%s) must be shorter than certificate.duration (%s)" .renewBefore .duration) }}
    {{- end }}
  {{- end }}
{{- end }}
