# Spreads a study over eight pods. When the Job is complete, join the shards wherever the volume is mounted:
#
#   dyetrace merge /data/shards/* --out /data/results
#
# No image is published. Build one with dyetrace, Node.js and npm on its PATH.
# The claim is a ReadWriteMany volume that holds the study in my-study/.
apiVersion: batch/v1
kind: Job
metadata:
  name: dyetrace
spec:
  completionMode: Indexed
  completions: 8
  parallelism: 4
  backoffLimitPerIndex: 2
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      # Where the runtime refuses user namespaces, Landlock confines the apps. With neither, the pod fails.
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        fsGroup: 1000
      containers:
        - name: shard
          image: registry.example/dyetrace:local
          command:
            - sh
            - -c
            - |
              # The index counts from 0, and shards from 1. A retried pod keeps its finished runs.
              shard=$(expr "$JOB_COMPLETION_INDEX" + 1)
              dyetrace run /data/my-study --shard "$shard/$SHARDS" --out "/data/shards/$shard" --resume --jobs 2
              status=$?
              # A failed or inconclusive expectation is a result, for the merge to judge.
              case $status in 1 | 3) test -f "/data/shards/$shard/results.json" ;; *) exit "$status" ;; esac
          env:
            - name: SHARDS # the same as completions
              value: "8"
            - name: DYETRACE_ISOLATION
              value: sealed
            - name: HOME
              value: /scratch
            - name: DYETRACE_CACHE
              value: /scratch/cache
          resources:
            requests: {cpu: "2", memory: 2Gi}
            limits: {memory: 4Gi}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: scratch, mountPath: /scratch}
      volumes:
        - name: data
          persistentVolumeClaim: {claimName: dyetrace-data}
        - name: scratch
          emptyDir: {}
