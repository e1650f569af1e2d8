package importer

import (
	"cmp"
	"encoding/base64"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	clientcmd "k8s.io/client-go/tools/clientcmd/api/v1"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/address"
	"github.com/argocd-roster/roster/internal/core/argoconfig"
	"github.com/argocd-roster/roster/internal/core/cloudlogin"
	"github.com/argocd-roster/roster/internal/core/document"
	"github.com/argocd-roster/roster/internal/core/source"
)

var notInName = regexp.MustCompile(`[^a-z0-9.-]+`)

// kubeconfig takes one cluster for each server, through the current context or else the first that reaches it.
func (in *input) kubeconfig(object document.Object, n *source.Node) {
	var file clientcmd.Config
	if err := document.Into(object, &file); err != nil {
		in.found.Error("schema", n.Pos, "this is not a valid kubeconfig").Hint("see what `kubectl config view` says of it")
		return
	}
	order := make([]int, 0, len(file.Contexts))
	for i, context := range file.Contexts {
		if order = append(order, i); context.Name == file.CurrentContext {
			order[0], order[i] = i, order[0]
		}
	}
	servers := map[string]string{}
	for _, i := range order {
		context, at := file.Contexts[i], n.Locate("contexts", strconv.Itoa(i), "name")
		c := slices.IndexFunc(file.Clusters, func(c clientcmd.NamedCluster) bool { return c.Name == context.Context.Cluster })
		if c < 0 {
			in.found.Warn("import-difference", at, "context %s was passed over: its cluster is not in the file", context.Name).Hint("add the cluster, or remove the context")
			continue
		}
		cluster := file.Clusters[c].Cluster
		if first, taken := servers[address.Normal(cluster.Server)]; taken {
			in.found.Warn("import-difference", at, "context %s was passed over: it has the server of %s", context.Name, first).
				Hint("to choose it instead, import `kubectl config view --minify --flatten --context %s`", context.Name)
			continue
		}
		servers[address.Normal(cluster.Server)] = context.Name
		var user clientcmd.AuthInfo
		if u := slices.IndexFunc(file.AuthInfos, func(u clientcmd.NamedAuthInfo) bool { return u.Name == context.Context.AuthInfo }); u >= 0 {
			user = file.AuthInfos[u].AuthInfo
		}
		name := context.Name[strings.LastIndexAny(context.Name, "/@")+1:] // EKS and kubeadm put the cluster's name last
		r := normalise(document.Object{
			"kind":       "Secret",
			"metadata":   document.Object{"name": "cluster-" + strings.Trim(notInName.ReplaceAllString(strings.ToLower(name), "-"), "-."), "labels": document.Object{fleet.TypeLabel: "cluster"}},
			"stringData": document.Object{"name": name, "server": cluster.Server, "config": scalarText(in.configOf(cluster, user, at))},
		}, at)
		r.kind = ""
		in.registrations = append(in.registrations, r)
	}
}

func (in *input) configOf(cluster clientcmd.Cluster, user clientcmd.AuthInfo, at diag.Position) argoconfig.Config {
	// A credential in a file is not opened: this stand-in becomes a reference, as any credential does.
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
			in.found.Error("invalid-certificate", at, "cannot read a certificate of this context: %v", err).Hint("import `kubectl config view --flatten`")
		}
		return data
	}
	config := argoconfig.Config{
		BearerToken: cmp.Or(user.Token, inFile(user.TokenFile)), ProxyURL: cluster.ProxyURL, DisableCompression: cluster.DisableCompression,
		TLS: argoconfig.TLS{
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
		in.found.Warn("import-difference", at, "this context's auth-provider or impersonation was left out, as Argo CD has neither").Hint("give the cluster an auth of its own")
	}
	return config
}

// plugin swaps a cloud's own login tool, which Argo CD's image lacks, for the one that it has.
func (in *input) plugin(exec clientcmd.ExecConfig, config *argoconfig.Config, at diag.Position) {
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
	cloud := func(name string) *argoconfig.Exec {
		return &argoconfig.Exec{Command: cloudlogin.Command, Args: []string{name}, APIVersion: cloudlogin.APIVersion}
	}
	command, eksName := strings.TrimSuffix(filepath.Base(exec.Command), ".exe"), option("--cluster-name", "--cluster-id", "-i")
	switch {
	case (command == "aws" || command == "aws-iam-authenticator") && eksName != "":
		config.AWS = &argoconfig.AWS{ClusterName: eksName, RoleARN: option("--role-arn", "--role", "-r")}
	case command == "gke-gcloud-auth-plugin":
		config.Exec = cloud("gcp")
	case command == "kubelogin" && option("--server-id") != "":
		config.Exec = cloud("azure")
		config.Exec.Env = map[string]string{cloudlogin.AzureMethod: cloudlogin.WorkloadIdentity}
	default:
		config.Exec = &argoconfig.Exec{Command: exec.Command, Args: exec.Args, APIVersion: exec.APIVersion, Env: map[string]string{}}
		for _, variable := range exec.Env {
			config.Exec.Env[variable.Name] = variable.Value
		}
		in.found.Warn("import-difference", at, "this context logs in with %s", command).Hint("add it to Argo CD's images, or give the cluster another auth")
		return
	}
	in.found.Warn("import-difference", at, "the login by %s became Argo CD's own, which uses the cloud identity of its pods", command).
		Hint("grant that identity access to the cluster")
}
