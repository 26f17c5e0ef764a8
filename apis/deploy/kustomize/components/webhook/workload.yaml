apiVersion: v1
kind: ServiceAccount
metadata:
  name: karpenter-webhook
  namespace: karpenter
---
apiVersion: v1
kind: Service
metadata:
  name: karpenter-webhook
  namespace: karpenter
spec:
  selector:
    app.kubernetes.io/name: karpenter-webhook
  ports:
    - {name: https, port: 443, targetPort: https}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: karpenter-webhook
  namespace: karpenter
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: karpenter-webhook
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: karpenter-webhook
  namespace: karpenter
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: karpenter-webhook
  template:
    metadata:
      labels:
        app.kubernetes.io/name: karpenter-webhook
    spec:
      serviceAccountName: karpenter-webhook
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: webhook
          image: karpenter-webhook:dev
          args:
            - --host=
            - --shutdown-delay=5s
            - --namespace=$(NAMESPACE)
            - --service=$(NAME)
            - --cert-secret=$(NAME)
            - --registration=$(NAME)
          # All the webhook's objects share one name, so the pod's own fields
          # give it, whatever prefix or namespace an overlay has set.
          env:
            - name: NAMESPACE
              valueFrom: {fieldRef: {fieldPath: metadata.namespace}}
            - name: NAME
              valueFrom: {fieldRef: {fieldPath: spec.serviceAccountName}}
          ports:
            - {name: https, containerPort: 9443}
          readinessProbe:
            httpGet: {scheme: HTTPS, port: https, path: /readyz}
            periodSeconds: 2
          livenessProbe:
            httpGet: {scheme: HTTPS, port: https, path: /healthz}
            failureThreshold: 6
          resources:
            requests: {cpu: 50m, memory: 64Mi}
            limits: {memory: 256Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: scratch, mountPath: /tmp}
      volumes:
        - name: scratch
          emptyDir: {medium: Memory, sizeLimit: 1Mi}
