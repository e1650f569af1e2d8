package render

import (
	"slices"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/schema"
)

// externalSecret is what varies between the ExternalSecrets that Roster emits.
type externalSecret struct {
	version  string
	metadata metadata
	secret   metadata          // of the Secret to create
	data     map[string]string // its keys, as templates
	fetches  fetches
	store    fleet.Store
	interval string
}

type esoObject struct {
	APIVersion string   `json:"apiVersion"`
	Kind       string   `json:"kind"`
	Metadata   metadata `json:"metadata"`
	Spec       esoSpec  `json:"spec"`
}

type esoSpec struct {
	RefreshInterval string     `json:"refreshInterval"`
	SecretStoreRef  *esoStore  `json:"secretStoreRef,omitempty"`
	Target          esoTarget  `json:"target"`
	Data            []esoFetch `json:"data,omitempty"`
}

type esoStore struct {
	Name string `json:"name"`
	Kind string `json:"kind"`
}

type esoTarget struct {
	Name           string      `json:"name"`
	CreationPolicy string      `json:"creationPolicy"`
	DeletionPolicy string      `json:"deletionPolicy"`
	Template       esoTemplate `json:"template"`
}

type esoTemplate struct {
	EngineVersion string            `json:"engineVersion"`
	MergePolicy   string            `json:"mergePolicy"`
	Metadata      metadata          `json:"metadata"`
	Data          map[string]string `json:"data"`
}

type esoFetch struct {
	SecretKey string     `json:"secretKey"`
	RemoteRef esoRemote  `json:"remoteRef"`
	SourceRef *esoSource `json:"sourceRef,omitempty"`
}

type esoSource struct {
	StoreRef esoStore `json:"storeRef"`
}

type esoRemote struct {
	Key                string `json:"key"`
	Property           string `json:"property,omitempty"`
	Version            string `json:"version,omitempty"`
	ConversionStrategy string `json:"conversionStrategy"`
	DecodingStrategy   string `json:"decodingStrategy"`
	MetadataPolicy     string `json:"metadataPolicy"`
}

// object builds the ExternalSecret. It includes the defaults that the API server would add, because Argo CD would
// otherwise always show the object as OutOfSync.
func (e externalSecret) object() object.Object {
	spec := esoSpec{
		RefreshInterval: e.interval,
		Target: esoTarget{
			Name: e.secret.Name, CreationPolicy: "Owner", DeletionPolicy: "Retain",
			Template: esoTemplate{
				EngineVersion: "v2", MergePolicy: "Replace", Data: e.data,
				Metadata: metadata{Labels: e.secret.Labels, Annotations: e.secret.Annotations},
			},
		},
	}
	// ESO requires the main store to exist even when nothing is read from it.
	main := e.store
	if len(e.fetches.list) > 0 && !slices.ContainsFunc(e.fetches.list, func(f fetch) bool { return f.ref.Store == main }) {
		main = e.fetches.list[0].ref.Store
	}
	if main.Name != "" {
		spec.SecretStoreRef = (*esoStore)(&main)
	}
	for _, f := range e.fetches.list {
		entry := esoFetch{SecretKey: f.key, RemoteRef: esoRemote{
			Key: f.ref.Key, Property: f.ref.Property, Version: f.ref.Version,
			ConversionStrategy: "Default", DecodingStrategy: "None", MetadataPolicy: "None",
		}}
		if f.ref.Store != main {
			entry.SourceRef = &esoSource{esoStore(f.ref.Store)}
		}
		spec.Data = append(spec.Data, entry)
	}
	version := "v1"
	if e.version == "v1beta1" {
		version = e.version
	}
	return object.From(&esoObject{
		APIVersion: "external-secrets.io/" + version, Kind: "ExternalSecret", Metadata: e.metadata, Spec: spec,
	})
}

func externalSecretSchema(f *fleet.Fleet) *schema.Schema {
	if f.ExternalSecretsVersion == "v1beta1" {
		return schema.ExternalSecretV1beta1
	}
	return schema.ExternalSecretV1
}

// withListDefaults adds ESO's defaults to the list entries that came from a patch.
func withListDefaults(body object.Object) object.Object {
	remote := object.Object{"conversionStrategy": "Default", "decodingStrategy": "None", "metadataPolicy": "None"}
	defaults := map[string]object.Object{
		"remoteRef": remote, "extract": remote,
		"find": {"conversionStrategy": "Default", "decodingStrategy": "None"},
	}
	for _, list := range []string{"data", "dataFrom"} {
		items := slices.Clone(object.Get[[]any](body, "spec", list))
		for i := range items {
			for key, values := range defaults {
				if given := object.Get[object.Object](items[i], key); given != nil {
					items[i] = object.Patch(object.Get[object.Object](items[i]),
						object.Object{key: object.Patch(values, given)})
				}
			}
		}
		if items != nil {
			body = object.Patch(body, object.At(items, "spec", list))
		}
	}
	return body
}
