package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const repositoryURL = "https://git.example.test/fleet"

// files maps paths to their content.
type files map[string]string

// write saves the files. It removes one that has no content.
func (f files) write(dir string) error {
	for name, content := range f {
		file := filepath.Join(dir, name)
		err := os.MkdirAll(filepath.Dir(file), 0o755)
		if err == nil && content == "" {
			err = os.Remove(file)
		} else if err == nil {
			err = os.WriteFile(file, []byte(content), 0o644)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// repositories makes git checkouts below one folder, and keeps the first error.
type repositories struct {
	dir   string
	count int
	err   error
}

// make commits the base, and leaves the change in the working tree.
func (r *repositories) make(base, change files) string {
	r.count++
	dir := filepath.Join(r.dir, fmt.Sprint("repository-", r.count))
	if r.err == nil {
		r.err = base.write(dir)
	}
	const commit = "git init -q -b main && git add . && git -c user.name=bench -c user.email=bench@example.test commit -q -m base"
	if r.err == nil {
		cmd := exec.Command("sh", "-c", commit)
		cmd.Dir, cmd.Stderr = dir, os.Stderr
		r.err = cmd.Run()
	}
	if r.err == nil {
		r.err = change.write(dir)
	}
	return dir
}

func clusterName(i int) string { return fmt.Sprintf("edge-%05d", i) }

// rosterOf lists clusters, each with a label that only it has.
func rosterOf(clusters int, rest string) string {
	var text strings.Builder
	fmt.Fprintf(&text, "repository: {url: %s}\nclusters:\n", repositoryURL)
	for i := range clusters {
		fmt.Fprintf(&text, "  - {name: %s, purpose: prod, server: https://%[1]s.example.test, labels: {site: %[1]s}}\n", clusterName(i))
	}
	return text.String() + rest
}

// applicationSet is an entry of applicationSets. Its Applications prune.
func applicationSet(name, selection, source string) string {
	return fmt.Sprintf(`  - name: %s
    %s
    template:
      metadata: {name: "%[1]s-{{ .name }}"}
      spec:
        project: default
        source: {repoURL: %[4]s, targetRevision: HEAD, %[3]s}
        destination: {server: "{{ .server }}", namespace: %[1]s}
        syncPolicy: {automated: {prune: true}}
`, name, selection, source, repositoryURL)
}

// workload is six resources, in which NAME, REPLICAS and HOST are to be filled in.
var workload = files{
	"deployment.yaml": `apiVersion: apps/v1
kind: Deployment
metadata: {name: NAME, labels: {app: NAME}}
spec:
  replicas: REPLICAS
  selector: {matchLabels: {app: NAME}}
  template:
    metadata: {labels: {app: NAME}}
    spec:
      serviceAccountName: NAME
      containers:
        - name: main
          image: registry.example.test/shop:1.4.2
          ports: [{name: http, containerPort: 8080}]
          envFrom: [{configMapRef: {name: NAME}}]
          resources: {requests: {cpu: 100m, memory: 128Mi}, limits: {memory: 256Mi}}
          readinessProbe: {httpGet: {path: /ready, port: http}}
`,
	"service.yaml":  "apiVersion: v1\nkind: Service\nmetadata: {name: NAME}\nspec: {selector: {app: NAME}, ports: [{port: 80, targetPort: http}]}\n",
	"account.yaml":  "apiVersion: v1\nkind: ServiceAccount\nmetadata: {name: NAME}\n",
	"settings.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: NAME}\ndata: {HOSTNAME: HOST, LOG_LEVEL: info}\n",
	"budget.yaml": "apiVersion: policy/v1\nkind: PodDisruptionBudget\nmetadata: {name: NAME}\n" +
		"spec: {maxUnavailable: 1, selector: {matchLabels: {app: NAME}}}\n",
	"claim.yaml": "apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata: {name: NAME}\n" +
		"spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}\n",
}

func (f files) addWorkload(folder, name, replicas, host string) {
	fill := strings.NewReplacer("HOSTNAME", "HOSTNAME", "NAME", name, "REPLICAS", replicas, "HOST", host)
	for file, text := range workload {
		f[folder+"/"+file] = fill.Replace(text)
	}
}

func (f files) addChart(folder string) {
	f[folder+"/Chart.yaml"] = "{apiVersion: v2, name: " + filepath.Base(folder) + ", version: 1.0.0}\n"
	f[folder+"/values.yaml"] = "replicas: 1\nhost: unset\n"
	f.addWorkload(folder+"/templates", "{{ .Chart.Name | quote }}", "{{ .Values.replicas }}", "{{ .Values.host | quote }}")
}

const appsOfEachKind = 5

// tree is a fleet with ten Applications on each cluster: five charts with a values file for each cluster, and five
// Kustomize bases with an overlay for each. It also returns the commands that render them one by one.
func tree(clusters int) (f files, commands []string) {
	f = files{"README.md": "A fleet.\n"}
	sets := "applicationSets:\n"
	for i := range appsOfEachKind {
		chart, app := fmt.Sprint("chart-", i), fmt.Sprint("app-", i)
		sets += applicationSet(chart, "select: {}", fmt.Sprintf(`path: charts/%s, helm: {valueFiles: ["../../values/%[1]s/{{ .name }}.yaml"]}`, chart))
		sets += applicationSet(app, "select: {}", fmt.Sprintf(`path: "apps/%s/{{ .name }}"`, app))
		f.addChart("charts/" + chart)
		f.addWorkload("apps/"+app+"/base", app, "1", "unset")
		f["apps/"+app+"/base/kustomization.yaml"] = "resources: [deployment.yaml, service.yaml, account.yaml, settings.yaml, budget.yaml, claim.yaml]\n"
		for c := range clusters {
			cluster := clusterName(c)
			f["values/"+chart+"/"+cluster+".yaml"] = fmt.Sprintf("replicas: %d\nhost: %s.example.test\n", 1+c%3, cluster)
			f["apps/"+app+"/"+cluster+"/kustomization.yaml"] = fmt.Sprintf(
				"resources: [../base]\nlabels: [{pairs: {site: %s}}]\nreplicas: [{name: %s, count: %d}]\n", cluster, app, 1+c%3)
			commands = append(commands,
				fmt.Sprintf("%s template %s-%s charts/%[2]s --namespace %[2]s -f values/%[2]s/%[3]s.yaml", *helm, chart, cluster),
				fmt.Sprintf("%s build apps/%s/%s", *kustomize, app, cluster))
		}
	}
	f["roster.yaml"] = rosterOf(clusters, sets)
	return f, commands
}
