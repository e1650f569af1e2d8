package main

import (
	"cmp"
	"fmt"
	"os"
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

// inputs writes rosters and git checkouts below one folder, and keeps the first error.
type inputs struct {
	dir   string
	count int
	err   error
}

func (in *inputs) write(content files) (dir string) {
	in.count++
	dir = filepath.Join(in.dir, fmt.Sprint(in.count))
	in.err = cmp.Or(in.err, content.write(dir))
	return dir
}

// checkout commits the base, and leaves the change in the working tree.
func (in *inputs) checkout(base, change files) string {
	dir := in.write(base)
	// Packed, as in a clone.
	const script = "git init -q -b main && git add . && git -c user.name=bench -c user.email=bench@example.test commit -q -m base && git gc -q"
	_, err := command{args: []string{"sh", "-c", script}, dir: dir}.run()
	in.err = cmp.Or(in.err, err, change.write(dir))
	return dir
}

// rosterIn runs Roster in a checkout.
func rosterIn(dir string, args ...string) work {
	return command{args: append([]string{*roster}, args...), dir: dir}.run
}

// diff checks a change that is to pass.
func (in *inputs) diff(base, change files) work {
	return rosterIn(in.checkout(base, change), "diff", "--base=main")
}

// edited returns the files that have a text, with another in its place.
func (f files) edited(from, to string) files {
	change := files{}
	for name, content := range f {
		if strings.Contains(content, from) {
			change[name] = strings.ReplaceAll(content, from, to)
		}
	}
	return change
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
