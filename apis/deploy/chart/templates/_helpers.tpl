{{/* The name that all the webhook's objects share. It leaves room for a suffix. */}}
{{- define "karpenter-apis.name" -}}
{{ .Release.Name | replace "." "-" | trunc 50 | trimSuffix "-" }}-webhook
{{- end }}

{{- define "karpenter-apis.labels" -}}
app.kubernetes.io/name: karpenter-webhook
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{/* The metadata of a namespaced object of the webhook. */}}
{{- define "karpenter-apis.metadata" -}}
name: {{ include "karpenter-apis.name" . }}
namespace: {{ .Release.Namespace | quote }}
labels:
  {{- include "karpenter-apis.labels" . | nindent 2 }}
{{- end }}

{{/* The API version in which the mutating policy is installed, or nothing if it is not. */}}
{{- define "karpenter-apis.mutatingVersion" -}}
{{- if eq .Values.policies.mode "deny" -}}
  {{- if semverCompare ">=1.36.0-0" .Capabilities.KubeVersion.Version -}}
    admissionregistration.k8s.io/v1
  {{- else if and .Values.policies.mutatingBeta (semverCompare ">=1.34.0-0" .Capabilities.KubeVersion.Version) -}}
    admissionregistration.k8s.io/v1beta1
  {{- end -}}
{{- end -}}
{{- end }}

{{/* The objects in one folder of generated/, as a YAML list. Takes the root context and the folder. */}}
{{- define "karpenter-apis.objects" -}}
{{- $objects := list }}
{{- range $_, $file := (first .).Files.Glob (printf "generated/%s/*.yaml" (last .)) }}
  {{- range toString $file | splitList "\n---\n" }}
    {{- $object := fromYaml . }}
    {{- with $object.Error }}{{ fail . }}{{ end }}
    {{- if $object }}{{ $objects = append $objects $object }}{{ end }}
  {{- end }}
{{- end }}
{{- toYaml $objects }}
{{- end }}

{{/* A duration such as 1h30m, in seconds. */}}
{{- define "karpenter-apis.seconds" -}}
{{ toDate "2006-01-02T15:04:05Z07:00" "1970-01-01T00:00:00Z" | mustDateModify . | unixEpoch }}
{{- end }}
