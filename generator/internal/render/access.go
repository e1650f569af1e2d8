package render

import (
	"encoding/json"
	"slices"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/schema"
)

func access(f *fleet.Fleet, a *fleet.Access, found *finding.List) (objects []Object) {
	emit := func(g *fleet.Grant, data map[string]string, fetched fetches, options []string) {
		o := Object{Access: a, Source: mappedLocator{a.Source, func([]string) []string { return []string{"name"} }}}
		own := metadata{Name: g.SecretName, Namespace: g.Namespace, Annotations: withSyncOptions(nil, options)}
		if len(fetched.list) == 0 {
			o.Body, o.schema = object.From(&secret{
				APIVersion: "v1", Kind: "Secret", Metadata: own, StringData: data,
			}), schema.AccessSecret
		} else {
			o.schema, o.Body = externalSecretSchema(f), externalSecret{
				version: f.ExternalSecretsVersion, metadata: own, secret: metadata{Name: g.SecretName},
				data: data, fetches: fetched, store: g.Store, interval: g.RefreshInterval,
			}.object()
		}
		if a.Format == fleet.FormatKubeconfig {
			o.clusterName = g.Cluster.Name
		}
		objects = append(objects, o)
	}
	if a.Format == fleet.FormatKubeconfig {
		for _, g := range a.Grants {
			var fetched fetches
			h := accessTemplate{script: script{fetches: &fetched}, Grant: g}
			kubeconfig := h.kubeconfig()
			if len(fetched.list) == 0 {
				emit(g, map[string]string{"kubeconfig": kubeconfig.json()}, fetched, a.SyncOptions)
			} else {
				emit(g, map[string]string{"kubeconfig": h.printJSON(kubeconfig)}, fetched, a.SyncOptions)
			}
		}
		return objects
	}
	if len(a.Grants) == 0 {
		return nil
	}

	var fetched fetches
	data := map[string]string{}
	for _, g := range a.Grants {
		fetched.prefix = g.Cluster.Name + "_"
		token := accessTemplate{script: script{fetches: &fetched}, Grant: g}
		ca := accessTemplate{script: script{fetches: &fetched}, Grant: g}
		data[g.TokenKey()] = token.print(token.token())
		data[g.CAKey()] = ca.print(ca.certificateAuthority())
	}
	// A client-side apply would copy the object into an annotation, which is limited to 256 KiB.
	options := a.SyncOptions
	if !slices.Contains(options, "ServerSideApply=false") {
		options = append(slices.Clone(options), "ServerSideApply=true")
	}
	emit(a.Grants[0], data, fetched, options)
	if encoded, _ := json.Marshal(objects[0].Body); len(encoded) > 1<<20 {
		found.Add(finding.AccessTooLarge, a.Source.Locate("select"),
			"the ExternalSecret for %d clusters is more than 1 MiB", len(a.Grants)).
			Hint("split the selection over several entries, or use format: kubeconfig")
	}
	return objects
}
