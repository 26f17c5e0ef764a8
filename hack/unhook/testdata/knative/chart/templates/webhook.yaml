{{- if .Values.webhook.enabled }}
# The program fills in the Secret, and each registration's rules, path and authority.
apiVersion: v1
kind: Secret
metadata: {name: mailroom-cert, namespace: {{ .Release.Namespace }}}
---
apiVersion: v1
kind: Service
metadata: {name: mailroom, namespace: {{ .Release.Namespace }}}
spec:
  selector: {app: mailroom}
  ports: [{port: 8443}]
{{- range $kind, $name := dict "Mutating" "defaulting" "Validating" "validation" }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: {{ $kind }}WebhookConfiguration
metadata:
  name: {{ $name }}.mail.example.com
webhooks:
  - name: {{ $name }}.mail.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: Fail
    clientConfig:
      service: {name: mailroom, namespace: {{ $.Release.Namespace }}, port: 8443}
{{- end }}
{{- end }}
