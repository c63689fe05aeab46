# Servers that rehearse, apart from those that answer Check. They share kubernetes.yaml's ConfigMap, and need
# the Secrets guard-rehearsing-tls and guard-rehearsing-token, and a RuntimeClass: see docs/deploying.md.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: guard-rehearsing
spec:
  replicas: 2
  strategy:
    rollingUpdate: { maxSurge: 1, maxUnavailable: 0 }
  selector:
    matchLabels: { app.kubernetes.io/name: guard-rehearsing }
  template:
    metadata:
      labels: { app.kubernetes.io/name: guard-rehearsing }
    spec:
      # bubblewrap shares its host's kernel, so each Pod gets a kernel of its own, as Kata Containers give.
      runtimeClassName: kata
      # Or the Service named guard would set GUARD_PORT and the like, among the server's own settings.
      enableServiceLinks: false
      automountServiceAccountToken: false
      # Kubernetes allows the procMount below only in a user namespace.
      hostUsers: false
      # The pause before SIGTERM, the server's 25 seconds of draining, and some to spare.
      terminationGracePeriodSeconds: 40
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        # The default profile forbids the user namespaces that bubblewrap is made of.
        seccompProfile: { type: Unconfined }
        appArmorProfile: { type: Unconfined }
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app.kubernetes.io/name: guard-rehearsing }
      containers:
        - name: guard-rehearsing
          image: basemodo-guard-rehearsing:0.1.0
          args:
            - serve
            - --listen=0.0.0.0:50051
            - --services=verify
            - --rehearse
            - --max-rehearsals=2
            - --metrics-listen=0.0.0.0:9464
            - --policy=/etc/guard/policy/guard.toml
            - --tls-cert=/etc/guard/tls/tls.crt
            - --tls-key=/etc/guard/tls/tls.key
            - --token-file=/etc/guard/token/token
            - --decision-log=-
          env:
            - { name: TMPDIR, value: /tmp }
            - { name: GUARD_CACHE, value: /var/cache/guard }
          ports:
            - { name: grpc, containerPort: 50051 }
            - { name: metrics, containerPort: 9464 }
          # Kubernetes' own gRPC probe speaks no TLS. Health needs no token.
          startupProbe:
            exec: &health
              command:
                - guard
                - health
                - --server=127.0.0.1:50051
                - --tls-ca=/etc/guard/tls/ca.crt
                - --tls-name=guard-rehearsing.default.svc # A name in the certificate.
                - --timeout=3
            periodSeconds: 2
            timeoutSeconds: 5
            failureThreshold: 30
          readinessProbe:
            exec: *health
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 3
          # Slow to act: restarting a replica that is only busy sends its load to the others.
          livenessProbe:
            exec: *health
            periodSeconds: 30
            timeoutSeconds: 10
            failureThreshold: 4
          lifecycle:
            preStop:
              # New connections still arrive until every node has learnt that the Pod is leaving.
              exec: { command: [sleep, "5"] }
          # Each rehearsal may take 4 GiB of memory, and the server and its readers take the rest.
          resources:
            requests: { cpu: "2", memory: 6Gi }
            limits: { cpu: "4", memory: 10Gi }
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            # The kernel gives a sandbox no /proc of its own while parts of this one are covered.
            procMount: Unmasked
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: policy, mountPath: /etc/guard/policy, readOnly: true }
            - { name: tls, mountPath: /etc/guard/tls, readOnly: true }
            - { name: token, mountPath: /etc/guard/token, readOnly: true }
            - { name: tmp, mountPath: /tmp }
            - { name: cache, mountPath: /var/cache/guard }
      volumes:
        - name: policy
          configMap: { name: guard-policy }
        - name: tls
          secret: { secretName: guard-rehearsing-tls, defaultMode: 0440 }
        - name: token
          secret: { secretName: guard-rehearsing-token, defaultMode: 0440 }
        - name: tmp
          emptyDir: { sizeLimit: 10Gi }
        - name: cache
          emptyDir: { sizeLimit: 40Gi }
---
apiVersion: v1
kind: Service
metadata:
  name: guard-rehearsing
spec:
  selector: { app.kubernetes.io/name: guard-rehearsing }
  ports:
    - { name: grpc, port: 50051, targetPort: grpc }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: guard-rehearsing
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app.kubernetes.io/name: guard-rehearsing }
