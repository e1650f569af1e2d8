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
        tooltip: The roster, from the Application's path. Default roster.yaml.
      - name: hub
        title: This hub
        tooltip: This Argo CD's cluster, by its name in the roster. Needed where several platform clusters each run one.
      - name: chart
        title: Chart
        tooltip: Renders this entry of charts instead of the registrations. The ApplicationSet emitted for a chart sets it.
      - name: cluster
        title: Chart's cluster
        tooltip: The cluster to render the chart for.
      - name: partition
        title: Partition
        tooltip: K/N, such as 1/3, where N Applications share a fleet that is too large for one.
      - name: strict
        title: Fail on warnings
        tooltip: With true, a warning stops the sync as an error does.
        itemType: boolean
