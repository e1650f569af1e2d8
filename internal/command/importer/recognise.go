package importer

import (
	"slices"
	"strconv"
	"strings"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/object"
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

	"execProviderConfig/provideClusterInfo": {"auth", "exec", "provideClusterInfo"},
}

// fields converts a behaviour to roster fields. It returns false if the roster format cannot express it.
func (b behaviour) fields(store fleet.Store) (fields object.Object, ok bool) {
	set := func(value any, path ...string) {
		fields = object.Patch(fields, object.At(value, path[0], path[1:]...))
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
		case o.part != "", o.encoded && !strings.HasSuffix(path, "Data"): // Roster detects base64 only around PEM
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
		case slices.Contains([]string{"disableCompression", "insecure", "provideClusterInfo"}, field[len(field)-1]):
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

func referenceField(ref fleet.Reference, store fleet.Store) object.Object {
	field := object.Object{"key": ref.Key}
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

func storeField(store fleet.Store) object.Object {
	if store.Kind == "ClusterSecretStore" {
		return object.Object{"name": store.Name}
	}
	return object.Object{"name": store.Name, "kind": store.Kind}
}

// shorten uses the format's short forms.
func shorten(fields object.Object, store fleet.Store) object.Object {
	server, _ := fields["server"].(string)
	if strings.TrimRight(server, "/") == fleet.InClusterServer && len(fields) == 1 {
		return object.Object{"inCluster": true}
	}
	config := object.Get[object.Object](fields, "auth", "config")
	item, isConfigOfItem := strings.CutSuffix(object.Get[string](config, "key"), "/config")
	isOnePassword := store == fleet.Store{Name: "onepassword", Kind: "ClusterSecretStore"}
	if isConfigOfItem && isOnePassword && len(config) == 1 {
		return object.Patch(fields, object.Object{"auth": nil, "onePasswordItem": item})
	}
	exec := object.Get[object.Object](fields, "auth", "exec")
	if exec["apiVersion"] != argocd.AuthAPIVersion {
		return fields
	}
	delete(exec, "apiVersion")
	args, env := object.Get[[]any](exec, "args"), object.Get[object.Object](exec, "env")
	hasOtherSettings := exec["installHint"] != nil || exec["provideClusterInfo"] != nil
	if exec["command"] != argocd.AuthCommand || len(args) != 1 || hasOtherSettings {
		return fields
	}
	settings := object.Object{}
	for variable := range env {
		if key := argocd.AzureSettings[variable]; key != "" {
			settings[key] = env[variable]
		}
	}
	isGCP := args[0] == "gcp" && len(env) == 0
	isAzure := args[0] == "azure" && env[argocd.AzureMethod] == argocd.WorkloadIdentity && len(env) == len(settings)+1
	if isGCP || isAzure {
		return object.Patch(fields, object.Object{"auth": object.Object{"exec": nil, scalarText(args[0]): settings}})
	}
	return fields
}
