package importer

import (
	"strconv"
	"strings"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/cloudlogin"
	"github.com/argocd-roster/roster/internal/core/document"
)

// The leaves of Argo CD's config that have a field of their own in a roster.
var leafFields = map[string][]string{
	"server":                         {"server"},
	"config":                         {"auth", "config"},
	"bearerToken":                    {"auth", "token"},
	"username":                       {"auth", "basic", "username"},
	"password":                       {"auth", "basic", "password"},
	"proxyUrl":                       {"proxyUrl"},
	"disableCompression":             {"disableCompression"},
	"tlsClientConfig/insecure":       {"tls", "insecure"},
	"tlsClientConfig/serverName":     {"tls", "serverName"},
	"tlsClientConfig/caData":         {"tls", "ca"},
	"tlsClientConfig/certData":       {"auth", "clientCert", "cert"},
	"tlsClientConfig/keyData":        {"auth", "clientCert", "key"},
	"awsAuthConfig/clusterName":      {"auth", "aws", "clusterName"},
	"awsAuthConfig/roleARN":          {"auth", "aws", "roleARN"},
	"awsAuthConfig/profile":          {"auth", "aws", "profile"},
	"execProviderConfig/command":     {"auth", "exec", "command"},
	"execProviderConfig/apiVersion":  {"auth", "exec", "apiVersion"},
	"execProviderConfig/installHint": {"auth", "exec", "installHint"},
}

// fields says a behaviour in a roster's words. It is not ok where there are none for it.
func (b behaviour) fields(store fleet.Store) (fields document.Object, ok bool) {
	set := func(value any, path ...string) {
		fields = document.Patch(fields, document.At(value, path[0], path[1:]...))
	}
	var args []any
	for path, o := range b.origins {
		var value any = o.text
		if o.stored() {
			value = referenceField(o.ref, store)
		}
		index, isArgument := strings.CutPrefix(path, "execProviderConfig/args/")
		variable, isVariable := strings.CutPrefix(path, "execProviderConfig/env/")
		switch field := leafFields[path]; {
		case o.part == path:
			set(value, "auth", "kubeconfig")
		case o.part != "", o.encoded && !strings.HasSuffix(path, "Data"): // Roster tells PEM from base64, and nothing else
			return nil, false
		case isArgument:
			i, err := strconv.Atoi(index)
			if err != nil || i < 0 || i >= len(b.origins) {
				return nil, false
			}
			args = append(args, make([]any, max(0, i+1-len(args)))...)
			args[i] = value
		case isVariable:
			set(value, "auth", "exec", "env", variable)
		case field == nil:
			return nil, false
		case path == "disableCompression" || path == "tlsClientConfig/insecure":
			set(true, field...)
			if o.text != "true" {
				return nil, false
			}
		default:
			set(value, field...)
		}
	}
	if args != nil {
		set(args, "auth", "exec", "args")
	}
	if b.context != "" {
		set(b.context, "auth", "kubeconfig", "context")
	}
	return shorten(fields, store), true
}

func referenceField(ref fleet.Reference, store fleet.Store) document.Object {
	field := document.Object{"key": ref.Key}
	for key, value := range map[string]string{"property": ref.Property, "version": ref.Version} {
		if value != "" {
			field[key] = value
		}
	}
	if ref.Store != store {
		field["store"] = storeField(ref.Store)
	}
	return field
}

func storeField(store fleet.Store) document.Object {
	if store.Kind == "ClusterSecretStore" {
		return document.Object{"name": store.Name}
	}
	return document.Object{"name": store.Name, "kind": store.Kind}
}

// shorten uses the format's short forms.
func shorten(fields document.Object, store fleet.Store) document.Object {
	if server, _ := fields["server"].(string); strings.TrimRight(server, "/") == fleet.InClusterServer && len(fields) == 1 {
		return document.Object{"inCluster": true}
	}
	config := document.Get[document.Object](fields, "auth", "config")
	if item, ok := strings.CutSuffix(document.Get[string](config, "key"), "/config"); ok && len(config) == 1 &&
		store == (fleet.Store{Name: "onepassword", Kind: "ClusterSecretStore"}) {
		return document.Patch(fields, document.Object{"auth": nil, "onePasswordItem": item})
	}
	exec := document.Get[document.Object](fields, "auth", "exec")
	if exec["apiVersion"] != cloudlogin.APIVersion {
		return fields
	}
	delete(exec, "apiVersion")
	args, env := document.Get[[]any](exec, "args"), document.Get[document.Object](exec, "env")
	if exec["command"] != cloudlogin.Command || len(args) != 1 || exec["installHint"] != nil {
		return fields
	}
	settings := document.Object{}
	for variable := range env {
		if key := cloudlogin.AzureSettings[variable]; key != "" {
			settings[key] = env[variable]
		}
	}
	if args[0] == "gcp" && len(env) == 0 || args[0] == "azure" && env[cloudlogin.AzureMethod] == cloudlogin.WorkloadIdentity && len(env) == len(settings)+1 {
		return document.Patch(fields, document.Object{"auth": document.Object{"exec": nil, scalarText(args[0]): settings}})
	}
	return fields
}
