package testbed

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

// Namespace is where Argo CD runs.
const Namespace = "argocd"

// The releases of Argo CD that test/Makefile installs.
const (
	ArgoCD3 = "3.4.3"
	ArgoCD2 = "2.12.3"
)

// Component is a part of Argo CD that a test may do without.
type Component int

const (
	// RepoServer comes with Redis, and with the sidecar that runs the checkout's plugin.yaml.
	RepoServer Component = iota
	// ApplicationController syncs Applications, and needs RepoServer. Without
	// it, no repository or cluster that an Application names is contacted.
	ApplicationController
	// ApplicationSetController needs RepoServer only for the git generator.
	ApplicationSetController
)

// ArgoCDOptions choose what to run. The zero value is all of ArgoCD3.
type ArgoCDOptions struct {
	Version    string
	Components []Component
	// Helm is the path of the helm that the repo server runs. It defaults to Helm 3, which ArgoCD3 ships with.
	Helm string
	// NoPolling has an Application see a new commit only when it is refreshed, so a test decides which sees it first.
	NoPolling bool
}

// ArgoCD is Argo CD without its API server and UI.
type ArgoCD struct {
	processes
	cluster *Cluster

	binary            string
	env               []string
	redis, repoServer port
}

const argoCDSettings = `
apiVersion: v1
kind: Namespace
metadata: {name: argocd}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: argocd-cm, namespace: argocd, labels: {app.kubernetes.io/part-of: argocd}}
---
apiVersion: v1
kind: Secret
metadata: {name: argocd-secret, namespace: argocd, labels: {app.kubernetes.io/part-of: argocd}}
stringData: {server.secretkey: testbed}
---
apiVersion: argoproj.io/v1alpha1
kind: AppProject
metadata: {name: default, namespace: argocd}
spec:
  sourceRepos: ["*"]
  destinations: [{server: "*", namespace: "*"}]
  clusterResourceWhitelist: [{group: "*", kind: "*"}]
`

// StartArgoCD installs Argo CD in the cluster, with a default project that allows everything.
func StartArgoCD(t testing.TB, cluster *Cluster, options ArgoCDOptions) *ArgoCD {
	t.Helper()
	version := cmp.Or(options.Version, ArgoCD3)
	a := &ArgoCD{
		cluster: cluster,
		binary:  Tool(t, "argocd-"+version, "argocd"),
		env: []string{
			"KUBECONFIG=" + cluster.Kubeconfig(t, Namespace),
			"ARGOCD_FAKE_IN_CLUSTER=true", // the in-cluster address then means that kubeconfig
			"ARGOCD_GPG_ENABLED=false",
		},
		redis:      freePort(t),
		repoServer: freePort(t),
	}

	if options.NoPolling {
		a.env = append(a.env, "ARGOCD_RECONCILIATION_TIMEOUT=24h")
	}

	major, _, _ := strings.Cut(version, ".")
	cluster.installCRDs(t, moduleDir(t, os.TempDir(), "github.com/argoproj/argo-cd/v"+major+"@v"+version), "manifests/crds/*-crd.yaml")
	cluster.Apply(t, argoCDSettings)

	wanted := func(c Component) bool { return options.Components == nil || slices.Contains(options.Components, c) }
	if wanted(RepoServer) {
		a.startRepoServer(t, cmp.Or(options.Helm, Tool(t, "helm-3", "helm")))
	}
	if wanted(ApplicationController) {
		a.startApplicationController(t)
	}
	if wanted(ApplicationSetController) {
		a.restartOnStaleCache(t, a.startApplicationSetController(t))
	}
	return a
}

// Kubeconfig returns how Argo CD would connect to a registered server, as its
// own code reads the cluster Secret. It contacts only the hub, and runs no login.
func (a *ArgoCD) Kubeconfig(t testing.TB, server string) *clientcmdapi.Config {
	t.Helper()
	dir := t.TempDir()
	path := filepath.Join(dir, "kubeconfig")
	cmd := exec.Command(a.binary, "admin", "cluster", "kubeconfig", server, path)
	cmd.Env = append([]string{"HOME=" + dir}, a.env...)
	output(t, cmd)
	config, err := clientcmd.LoadFromFile(path)
	must(t, err)
	return config
}

// run starts a component. They are all one binary, told apart by a variable.
func (a *ArgoCD) run(t testing.TB, component program) *process {
	t.Helper()
	component.path = a.binary
	component.env = slices.Concat(a.env, component.env, []string{"ARGOCD_BINARY_NAME=" + component.name})
	started := run(t, component)
	a.processes = append(a.processes, started)
	return started
}

func (a *ArgoCD) startRepoServer(t testing.TB, helm string) {
	t.Helper()
	a.processes = append(a.processes, run(t, program{
		name:  "redis",
		path:  Tool(t, "services", "redis-server"),
		args:  []string{"--bind", "127.0.0.1", "--port", a.redis.String(), "--save", ""},
		ready: a.redis.dial,
	}))

	sockets := socketDir(t)
	a.run(t, program{
		name: "argocd-cmp-server",
		args: []string{"--config-dir-path=" + cmp.Or(release, Root(t))},
		env: []string{
			"ARGOCD_PLUGINSOCKFILEPATH=" + sockets,
			"PATH=" + filepath.Dir(Roster(t)), // as in an image that holds nothing else
		},
		ready: func() error { return dial("unix", filepath.Join(sockets, "roster.sock")) },
	})
	a.run(t, program{
		name: "argocd-repo-server",
		args: []string{
			"--address=127.0.0.1", "--port=" + a.repoServer.String(), "--redis=" + a.redis.address(),
			"--metrics-address=127.0.0.1", "--metrics-port=" + freePort(t).String(),
		},
		env: []string{
			"ARGOCD_PLUGINSOCKFILEPATH=" + sockets,
			"PATH=" + filepath.Dir(helm) + string(os.PathListSeparator) + os.Getenv("PATH"),
			"ARGOCD_ASK_PASS_SOCK=" + filepath.Join(socketDir(t), "askpass"),
		},
		ready: a.repoServer.dial,
	})
}

func (a *ArgoCD) startApplicationController(t testing.TB) {
	t.Helper()
	// The one listener here that is not on loopback alone: there is no flag for its address.
	metrics := freePort(t)
	a.run(t, program{
		name: "argocd-application-controller",
		args: []string{
			"--redis=" + a.redis.address(), "--repo-server=" + a.repoServer.address(), "--metrics-port=" + metrics.String(),
		},
		ready: metrics.dial,
	})
}

func (a *ArgoCD) startApplicationSetController(t testing.TB) *process {
	t.Helper()
	probe := freePort(t)
	return a.run(t, program{
		name: "argocd-applicationset-controller",
		args: []string{
			"--argocd-repo-server=" + a.repoServer.address(), "--probe-addr=" + probe.address(),
			"--metrics-addr=" + freePort(t).address(), "--webhook-addr=" + freePort(t).address(),
		},
		ready: probe.dial,
	})
}

// socketDir is t.TempDir with a short name: a socket's path may have only about 100 bytes.
func socketDir(t testing.TB) string {
	t.Helper()
	dir, err := os.MkdirTemp("", "sockets")
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(dir)) })
	return dir
}
