# No spec.version: it becomes part of the plugin's name, so an upgrade would break every Application.
# No discovery rule: it would stream the repository twice, and a missing roster would read as "no plugin".
apiVersion: argoproj.io/v1alpha1
kind: ConfigManagementPlugin
metadata:
  name: roster
spec:
  generate:
    command: [roster, sidecar]
  parameters:
    static:
      - name: file
        title: Roster file
        tooltip: The roster file, relative to the Application's path. Defaults to roster.yaml.
      - name: hub
        title: This hub
        tooltip: The name in the roster of the cluster that this Argo CD runs in. Set it when several platform clusters each run Argo CD.
      - name: chart
        title: Chart
        tooltip: Renders this entry of charts instead of the registrations. The ApplicationSet emitted for a chart sets it.
      - name: cluster
        title: Chart's cluster
        tooltip: The cluster to render the chart for.
      - name: partition
        title: Partition
        tooltip: Generates only part K of N, such as 1/3. Use it when the fleet is too large for one Application.
      - name: strict
        title: Fail on warnings
        tooltip: If true, a warning stops the sync, just as an error does.
        itemType: boolean
      - name: render-cpu-seconds
        title: CPU limit for a chart
        tooltip: The CPU time in seconds that rendering a chart may use. Defaults to 15.
        itemType: number
      - name: render-memory-mib
        title: Memory limit for a chart
        tooltip: The memory in MiB that rendering a chart may use. Defaults to 1024.
        itemType: number
