package tree

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/hub"
)

// HubResources returns all that the roots and the rendered Applications put on the hub itself, with the roots first.
func (r *Revision) HubResources() []hub.Placed {
	all := hub.Place(r.Roots.Resources, r.Fleet.Namespace)
	for _, a := range r.Applications {
		if render := r.walk.renders[a]; render != nil {
			all = append(all, hub.Place(render.Resources, a.Destination.Namespace.Text)...)
		}
	}
	return all
}

// installation finds Argo CD's own ConfigMaps and image. What an Application syncs wins over a root.
func (r *Revision) installation() (found argocd.Installation) {
	for _, placed := range r.HubResources() {
		switch {
		case placed.Key.Namespace != r.Fleet.Namespace:
		case placed.Kind == "ConfigMap" && placed.Name == argocd.ConfigMap:
			found.Config = object.Texts(placed.Object(), "data")
		case placed.Kind == "ConfigMap" && placed.Name == argocd.ParamsConfigMap:
			found.Params = object.Texts(placed.Object(), "data")
		case placed.Group == "apps" && strings.HasSuffix(placed.Name, "application-controller"):
			found.Release = releaseIn(placed.JSON)
		}
	}
	return found
}

var argoCDImage = regexp.MustCompile(`"image":"[^"]*\bargocd:v([23])\.(\d+)\.(\d+)`)

func releaseIn(workload []byte) (release fleet.Version) {
	if parts := argoCDImage.FindSubmatch(workload); parts != nil {
		_, _ = fmt.Sscan(string(bytes.Join(parts[1:], []byte(" "))), &release.Major, &release.Minor, &release.Patch) // all are digits
	}
	return release
}
