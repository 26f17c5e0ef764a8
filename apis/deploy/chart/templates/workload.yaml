{{- if .Values.webhook.enabled }}
{{- $name := include "karpenter-apis.name" . }}
{{- $selfManaged := eq .Values.certificate.source "self-managed" }}
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "karpenter-apis.metadata" . | nindent 2 }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "karpenter-apis.metadata" . | nindent 2 }}
spec:
  selector:
    {{- include "karpenter-apis.labels" . | nindent 4 }}
  ports:
    - {name: https, port: 443, targetPort: https}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "karpenter-apis.metadata" . | nindent 2 }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      {{- include "karpenter-apis.labels" . | nindent 6 }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "karpenter-apis.metadata" . | nindent 2 }}
spec:
  replicas: {{ .Values.webhook.replicas }}
  selector:
    matchLabels:
      {{- include "karpenter-apis.labels" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "karpenter-apis.labels" . | nindent 8 }}
    spec:
      serviceAccountName: {{ $name }}
      automountServiceAccountToken: {{ $selfManaged }}
      {{- range $key := list "imagePullSecrets" "nodeSelector" "tolerations" }}
      {{- with get $.Values.webhook $key }}
      {{ $key }}:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- end }}
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: webhook
          image: {{ .Values.webhook.image | quote }}
          args:
            - --host=
            - --shutdown-delay=5s
            {{- if $selfManaged }}
            - --namespace={{ .Release.Namespace }}
            - --service={{ $name }}
            - --cert-secret={{ $name }}
            - --registration={{ $name }}
            - --cert-duration={{ .Values.certificate.duration }}
            - --cert-renew-before={{ .Values.certificate.renewBefore }}
            {{- else }}
            - --cert-dir=/certificate
            {{- end }}
          ports:
            - {name: https, containerPort: 9443}
          readinessProbe:
            httpGet: {scheme: HTTPS, port: https, path: /readyz}
            periodSeconds: 2
          livenessProbe:
            httpGet: {scheme: HTTPS, port: https, path: /healthz}
            failureThreshold: 6
          {{- with .Values.webhook.resources }}
          resources:
            {{- toYaml . | nindent 12 }}
          {{- end }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
      {{- if $selfManaged }}
          volumeMounts:
            - {name: scratch, mountPath: /tmp}
      volumes:
        - name: scratch
          emptyDir: {medium: Memory, sizeLimit: 1Mi}
      {{- else }}
          volumeMounts:
            - {name: certificate, mountPath: /certificate, readOnly: true}
      volumes:
        - name: certificate
          secret: {secretName: {{ $name }}-tls}
      {{- end }}
{{- end }}
