package plan

import (
	"bytes"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/parallel"
	"github.com/argocd-roster/roster/internal/hub/reconcile"
	"github.com/argocd-roster/roster/internal/kube"
)

// restarts returns the workloads whose pods are replaced, and the ConfigMaps and Secrets that change without that.
func restarts(rows []*Resource) []Highlight {
	updates := lists.Filter(rows, func(r *Resource) bool { return r.Change == Update && r.isApplied() && !r.event.After.IsHook() })
	byCluster, clusters := lists.GroupBy(updates, (*Resource).Where)
	return slices.Concat(parallel.Map(clusters, func(cluster string) []Highlight { return restartsOnCluster(byCluster[cluster]) })...)
}

func restartsOnCluster(updates []*Resource) (all []Highlight) {
	restarting := lists.Filter(updates, (*Resource).restartsPods)
	isRestarted := map[kube.ResourceKey]bool{}
	for _, r := range restarting {
		all, isRestarted[r.ResourceKey] = append(all, r.about(Highlight{Kind: Restart})), true
	}
	var bySource parallel.Memo[*reconcile.Source, configReaders]
	restartingReaders := sync.OnceValue(func() configReaders {
		return readersAmong(lists.Map(restarting, func(r *Resource) kube.Placed {
			return kube.Placed{Key: r.ResourceKey, Resource: r.event.After.Resource}
		}))
	})
	for _, config := range lists.Filter(updates, (*Resource).changesConfig) {
		source := config.event.After.Source
		readers := bySource.Get(source, func() configReaders {
			return readersAmong(kube.Place(source.Render().Resources, source.Namespace))
		})[config.ResourceKey]
		var stale []string
		for _, reader := range readers {
			switch {
			case isRestarted[reader.Key] || !runsUntilReplaced(reader.Resource):
			case isReloaded(reader.Resource, config.event.After.Resource):
				reloaded := config.about(Highlight{Kind: Restart})
				reloaded.Resource = reader.Key
				all, isRestarted[reader.Key] = append(all, reloaded), true
			default:
				stale = append(stale, reader.Key.Describe())
			}
		}
		hasReader := len(readers) > 0 || len(restartingReaders()[config.ResourceKey]) > 0
		if len(stale) > 0 || !hasReader && config.GroupKind == kube.ConfigMap {
			all = append(all, config.about(Highlight{Kind: ConfigWithoutRestart, Workloads: stale}))
		}
	}
	return all
}

// changes reports a changed value at a path, or below it.
func (d Difference) changes(path string) bool {
	return slices.ContainsFunc(d.Fields, func(f Field) bool { return strings.HasPrefix(f.Path+".", path+".") })
}

func (r *Resource) changesConfig() bool {
	isConfig := r.GroupKind == kube.ConfigMap || r.GroupKind == kube.Secret
	return isConfig && slices.ContainsFunc([]string{"data", "stringData", "binaryData"}, r.changes)
}

func (r *Resource) restartsPods() bool {
	if !r.changes("spec.template") || !runsUntilReplaced(r.event.Before.Resource) || !runsUntilReplaced(r.event.After.Resource) {
		return false
	}
	spec := kube.As[struct {
		Spec struct {
			Paused         bool
			UpdateStrategy struct{ Type string }
		}
	}](r.event.After.Resource).Spec
	return !spec.Paused && spec.UpdateStrategy.Type != "OnDelete"
}

// runsUntilReplaced is false for a Job and a CronJob, whose next pod gets the change, and for a workload without pods.
func runsUntilReplaced(r *kube.Resource) bool {
	pods := kube.PodsOf(r)
	return pods != nil && !pods.IsIdle && r.GroupKind != kube.Job && r.GroupKind != kube.CronJob
}

// configReaders has the workloads that mount each ConfigMap and Secret, or have variables from it. It may be optional.
type configReaders map[kube.ResourceKey][]kube.Placed

func readersAmong(resources []kube.Placed) configReaders {
	readers := configReaders{}
	for _, workload := range lists.Filter(resources, func(p kube.Placed) bool { return kube.PodsOf(p.Resource) != nil }) {
		var configs []kube.ResourceKey
		object.Walk(workload.Object(), nil, func(path []string, name string) {
			if len(path) <= 2 || path[len(path)-1] != "name" && path[len(path)-1] != "secretName" {
				return
			}
			for _, kind := range []kube.GroupKind{kube.ConfigMap, kube.Secret} {
				if strings.HasPrefix(strings.ToLower(path[len(path)-2]), strings.ToLower(kind.Kind)) {
					configs = append(configs, kube.ResourceKey{GroupKind: kind, Namespace: workload.Key.Namespace, Name: name})
				}
			}
		})
		for _, config := range lists.Unique(configs) {
			readers[config] = append(readers[config], workload)
		}
	}
	return readers
}

// isReloaded reports whether Reloader restarts a workload when a ConfigMap or a Secret that it reads changes.
func isReloaded(workload, config *kube.Resource) bool {
	const domain = "reloader.stakater.com/"
	if !bytes.Contains(workload.JSON, []byte(domain)) {
		return false
	}
	ofKind, asks, offers := strings.ToLower(config.Kind)+"."+domain, map[string]string{}, config.Annotations
	maps.Copy(asks, kube.PodsOf(workload).Annotations)
	maps.Copy(asks, workload.Annotations)
	isAutomatic := asks[domain+"auto"] == "true" || asks[ofKind+"auto"] == "true"
	isFound := asks[domain+"search"] == "true" && offers[domain+"match"] == "true"
	isNamed := slices.Contains(argocd.SplitList(asks[ofKind+"reload"]), config.Name)
	return (isAutomatic || isFound || isNamed) && offers[domain+"ignore"] != "true"
}
