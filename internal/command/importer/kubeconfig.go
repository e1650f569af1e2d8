package importer

import (
	"cmp"
	"encoding/base64"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	clientcmd "k8s.io/client-go/tools/clientcmd/api/v1"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lazy"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/source"
)

var notInName = lazy.Regexp(`[^a-z0-9.-]+`)

// kubeconfig imports one cluster for each server. It prefers the current context, and then the first one listed.
func (in *input) kubeconfig(obj object.Object, n *source.Node) {
	var file clientcmd.Config
	if err := object.Into(obj, &file); err != nil {
		in.found.Add(finding.Schema, n.Pos, "this is not a valid kubeconfig").
			Hint("run `kubectl config view` on it to see the error")
		return
	}
	order := make([]int, 0, len(file.Contexts))
	for i, context := range file.Contexts {
		order = append(order, i)
		if context.Name == file.CurrentContext {
			order[0], order[i] = i, order[0]
		}
	}
	servers := map[string]string{}
	for _, i := range order {
		context, at := file.Contexts[i], n.Locate("contexts", strconv.Itoa(i), "name")
		isCluster := func(c clientcmd.NamedCluster) bool { return c.Name == context.Context.Cluster }
		c := slices.IndexFunc(file.Clusters, isCluster)
		if c < 0 {
			in.found.Add(finding.ImportDifference, at,
				"context %s was skipped: its cluster is not in the file",
				context.Name).Hint("add the cluster, or remove the context")
			continue
		}
		cluster := file.Clusters[c].Cluster
		if first, taken := servers[argocd.NormalizeServer(cluster.Server)]; taken {
			in.found.Add(finding.ImportDifference, at,
				"context %s was skipped: it has the same server as %s", context.Name, first).
				Hint("to choose it instead, import `kubectl config view --minify --flatten --context %s`", context.Name)
			continue
		}
		servers[argocd.NormalizeServer(cluster.Server)] = context.Name
		isUser := func(u clientcmd.NamedAuthInfo) bool { return u.Name == context.Context.AuthInfo }
		user := lists.Find(file.AuthInfos, isUser).AuthInfo
		name := context.Name[strings.LastIndexAny(context.Name, "/@")+1:] // EKS and kubeadm put the cluster's name last
		r := normalise(object.Object{
			"kind":     "Secret",
			"metadata": object.Object{"name": secretNameFor(name), "labels": object.Object{fleet.TypeLabel: "cluster"}},
			"stringData": object.Object{
				"name": name, "server": cluster.Server, "config": scalarText(in.configOf(cluster, user, at)),
			},
		}, at)
		r.kind = ""
		in.registrations = append(in.registrations, r)
	}
}

func (in *input) configOf(cluster clientcmd.Cluster, user clientcmd.AuthInfo, at diag.Position) argocd.ClusterConfig {
	// A credential file is never opened. This placeholder later becomes a reference, like any other credential.
	inFile := func(name string) string {
		if name == "" {
			return ""
		}
		return "in " + name
	}
	public := func(data []byte, name string) []byte {
		if len(data) > 0 || name == "" {
			return data
		}
		if !filepath.IsAbs(name) {
			name = filepath.Join(filepath.Dir(at.File), name)
		}
		data, err := readFile(name)
		if err != nil {
			in.found.Add(finding.InvalidCertificate, at, "cannot read a certificate of this context: %v", err).
				Hint("import `kubectl config view --flatten`")
		}
		return data
	}
	config := argocd.ClusterConfig{
		BearerToken:        cmp.Or(user.Token, inFile(user.TokenFile)),
		ProxyURL:           cluster.ProxyURL,
		DisableCompression: cluster.DisableCompression,
		TLS: argocd.TLSConfig{
			Insecure:   cluster.InsecureSkipTLSVerify,
			ServerName: cluster.TLSServerName,
			CAData:     public(cluster.CertificateAuthorityData, cluster.CertificateAuthority),
			CertData:   public(user.ClientCertificateData, user.ClientCertificate),
			KeyData:    []byte(cmp.Or(base64.StdEncoding.EncodeToString(user.ClientKeyData), inFile(user.ClientKey))),
		},
	}
	if config.BearerToken == "" {
		config.Username, config.Password = user.Username, user.Password
	}
	if user.Exec != nil {
		config.BearerToken = ""
		in.plugin(*user.Exec, &config, at)
	}
	if user.AuthProvider != nil || user.Impersonate != "" {
		in.found.Add(finding.ImportDifference, at,
			"this context's auth-provider or impersonation was left out, as Argo CD has neither").
			Hint("give the cluster its own auth")
	}
	return config
}

// plugin replaces a cloud's own credential plugin, which Argo CD's image lacks, with argocd-k8s-auth.
func (in *input) plugin(exec clientcmd.ExecConfig, config *argocd.ClusterConfig, at diag.Position) {
	option := func(names ...string) string {
		for i, arg := range exec.Args {
			if name, value, joined := strings.Cut(arg, "="); joined && slices.Contains(names, name) {
				return value
			} else if slices.Contains(names, arg) && i+1 < len(exec.Args) {
				return exec.Args[i+1]
			}
		}
		return ""
	}
	cloud := func(name string) *argocd.ExecConfig {
		return &argocd.ExecConfig{Command: argocd.AuthCommand, Args: []string{name}, APIVersion: argocd.AuthAPIVersion}
	}
	command := strings.TrimSuffix(filepath.Base(exec.Command), ".exe")
	eksName := option("--cluster-name", "--cluster-id", "-i")
	switch {
	case (command == "aws" || command == "aws-iam-authenticator") && eksName != "":
		config.AWS = &argocd.AWSConfig{ClusterName: eksName, RoleARN: option("--role-arn", "--role", "-r")}
	case command == "gke-gcloud-auth-plugin":
		config.Exec = cloud("gcp")
	case command == "kubelogin" && option("--server-id") != "":
		config.Exec = cloud("azure")
		config.Exec.Env = map[string]string{argocd.AzureMethod: argocd.WorkloadIdentity}
	default:
		config.Exec = &argocd.ExecConfig{
			Command: exec.Command, Args: exec.Args, APIVersion: exec.APIVersion, Env: map[string]string{},
		}
		for _, variable := range exec.Env {
			config.Exec.Env[variable.Name] = variable.Value
		}
		in.found.Add(finding.ImportDifference, at, "this context authenticates with %s", command).
			Hint("add it to Argo CD's images, or give the cluster another auth")
		return
	}
	in.found.Add(finding.ImportDifference, at,
		"%s was replaced with Argo CD's built-in auth, which uses the cloud identity of its pods", command).
		Hint("grant that identity access to the cluster")
}
