package e2e

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/argocd-roster/roster/test/e2e/testbed"
)

// catchUp is how long the controller may disagree with Roster, as it does until it has seen every cluster.
const catchUp = 30 * time.Second

// TestParity gives the same ApplicationSets to Argo CD's controller and to `roster apps`.
// No application controller runs, so nothing that an Application names is contacted.
func TestParity(t *testing.T) {
	for _, version := range []string{testbed.ArgoCD3, testbed.ArgoCD2} {
		t.Run(version, func(t *testing.T) {
			p := &parity{version: version, cluster: testbed.StartCluster(t, "hub")}
			p.argoCD = testbed.StartArgoCD(t, p.cluster, testbed.ArgoCDOptions{
				Version: version, Components: []testbed.Component{testbed.RepoServer, testbed.ApplicationSetController},
			})
			t.Run("written", func(t *testing.T) { p.testWritten(t, false) })
			emitted := testdata(t, "parity/emitted.yaml")
			if version == testbed.ArgoCD2 {
				emitted = replace(t, emitted, ", skipReconcile: true", "") // Roster refuses it there
			}
			t.Run("emitted", func(t *testing.T) { p.testEmitted(t, emitted) })
			for _, seed := range paritySeeds(t) {
				t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { p.testEmitted(t, randomRoster(t, seed)) })
			}
			// Last, since the controller of Argo CD 2 does not outlive it.
			t.Run("panic", func(t *testing.T) { p.testWritten(t, true) })
		})
	}
}

type parity struct {
	version string
	cluster *testbed.Cluster
	argoCD  *testbed.ArgoCD
}

type object = map[string]any

// outcome is what the controller makes of a set. Stating it keeps a mistyped case from passing as equally empty or broken.
type outcome string

const (
	someApplications outcome = "applications"
	noApplications   outcome = "none"
	setFails         outcome = "error"
	controllerPanics outcome = "panic"
	undeployable     outcome = "undeployable"
)

// parityCase is an entry of testdata/parity/sets.yaml, which explains the fields.
type parityCase struct {
	Name     string            `json:"name"`
	Want     outcome           `json:"want"`
	Want2    outcome           `json:"want2"`
	Fast     bool              `json:"fast"`
	Each     string            `json:"each"`
	Show     map[string]string `json:"show"`
	Template object            `json:"template"`
	Spec     object            `json:"spec"`
}

func (c parityCase) want(version string) outcome {
	if version == testbed.ArgoCD2 {
		return cmp.Or(c.Want2, c.Want, someApplications)
	}
	return cmp.Or(c.Want, someApplications)
}

func (c parityCase) set() object {
	annotations := c.Show
	if annotations == nil && !c.Fast {
		annotations = map[string]string{"parameters": "{{ toJson . }}"}
	}
	metadata := object{"name": c.Name + "-" + cmp.Or(c.Each, "one")}
	if len(annotations) > 0 {
		metadata["annotations"] = annotations
	}
	template := overlay(object{"metadata": metadata, "spec": object{
		"project":     "default",
		"source":      object{"repoURL": "https://git.example.test/fleet", "path": "app"},
		"destination": object{"server": "https://kubernetes.default.svc"},
	}}, c.Template)
	return object{
		"apiVersion": "argoproj.io/v1alpha1", "kind": "ApplicationSet",
		"metadata": object{"name": c.Name, "namespace": testbed.Namespace},
		"spec":     overlay(object{"goTemplate": !c.Fast, "template": template}, c.Spec),
	}
}

// overlay applies a JSON merge patch in place.
func overlay(base, patch object) object {
	for key, value := range patch {
		below, _ := base[key].(object)
		switch above, isObject := value.(object); {
		case value == nil:
			delete(base, key)
		case isObject && below != nil:
			overlay(below, above)
		default:
			base[key] = value
		}
	}
	return base
}

// testWritten gives each set a roster of its own, since one error leaves Roster with no output.
func (p *parity) testWritten(t *testing.T, panics bool) {
	repo := testbed.NewRepository(t)
	var suite struct {
		Files   testbed.Files `json:"files"`
		Anchors any           `json:"anchors"`
		Cases   []parityCase  `json:"cases"`
	}
	if err := yaml.UnmarshalStrict([]byte(strings.ReplaceAll(testdata(t, "parity/sets.yaml"), "REPOSITORY_URL", repo.URL)), &suite); err != nil {
		t.Fatal(err)
	}
	suite.Cases = slices.DeleteFunc(suite.Cases, func(c parityCase) bool { return (c.Want == controllerPanics) != panics })
	roster := fmt.Sprintf("argocdVersion: %q\n%s", p.version, testdata(t, "parity/fleet.yaml"))
	suite.Files["roster.yaml"] = roster
	for _, c := range suite.Cases {
		suite.Files["sets/"+c.Name+".yaml"] = toYAML(t, c.set())
		suite.Files["rosters/"+c.Name+".yaml"] = fmt.Sprintf("%sexistingApplicationSets: [../sets/%s.yaml]\n", roster, c.Name)
	}
	repo.Commit(t, suite.Files)
	repo.Git(t, "remote", "add", "origin", repo.URL)
	p.install(t, repo)

	refused := map[string]error{}
	for _, c := range suite.Cases {
		var set object
		fromJSON(t, toJSON(t, c.set()), &set)
		refused[c.Name] = p.cluster.Ref(testbed.ApplicationSets, testbed.Namespace, c.Name).Create(set)
	}
	if !panics {
		p.awaitReconciled(t)
	}
	for _, c := range suite.Cases {
		t.Run(c.Name, func(t *testing.T) {
			result := repo.Roster(t, "apps", "rosters/"+c.Name+".yaml", "--output=json")
			want, failure := c.want(p.version), refused[c.Name]
			if panics {
				testbed.Eventually(t, func() error { return p.argoCD.Logged("reflect.Value.SetMapIndex") })
				want, failure = setFails, errors.New("a panic")
			} else if failure == nil {
				failure = p.verdict(t, c.Name, want == setFails)
			}
			if (failure != nil) != (want == setFails) {
				t.Fatalf("the case expects %q of Argo CD, whose error is: %v", want, failure)
			}
			if failure != nil || want == undeployable {
				t.Logf("Argo CD: %v\nRoster: %s", failure, result.Stderr)
				if result.Status != 1 || result.Stdout != "" || !strings.Contains(result.Stderr, "sets/"+c.Name+".yaml:") {
					t.Errorf("Roster reports no error in the set: %+v", result)
				}
				return
			}
			if made := p.requireParity(t, result, c.Name); (made == 0) != (want == noApplications) {
				t.Errorf("the case expects %q of Argo CD, which made %d", want, made)
			}
		})
	}
}

// testEmitted compares the Applications of the sets that a roster emits.
func (p *parity) testEmitted(t *testing.T, roster string) {
	repo := testbed.NewRepository(t)
	repo.Commit(t, testbed.Files{"roster.yaml": fmt.Sprintf("argocdVersion: %q\n%s", p.version, roster)})
	sets := p.install(t, repo)
	for _, set := range sets {
		if err := p.verdict(t, set, false); err != nil {
			t.Fatalf("%s: %v", set, err)
		}
	}
	if p.requireParity(t, repo.Roster(t, "apps", "--output=json"), sets...) == 0 {
		t.Error("Argo CD made no Application")
	}
	if t.Failed() {
		t.Logf("the roster:\n%s", roster)
	}
}

// install applies what the roster emits until the test ends, and names its sets.
// The rosters here fetch nothing, so their clusters are plain Secrets.
func (p *parity) install(t *testing.T, repo *testbed.Repository) (sets []string) {
	t.Helper()
	t.Cleanup(func() {
		p.cluster.Kubectl(t, "delete", "--raw=/apis/argoproj.io/v1alpha1/namespaces/argocd/applicationsets")
		p.cluster.Kubectl(t, "delete", "secrets", "--namespace=argocd", "--selector=argocd.argoproj.io/secret-type=cluster", "--wait=false")
	})
	var list struct{ Items []object }
	fromJSON(t, testbed.RunRoster(t, "generate", repo.Dir, "--output=json"), &list)
	create := func(kind string, resource testbed.Resource) (names []string) {
		for _, item := range list.Items {
			if item["kind"] == kind {
				name := item["metadata"].(object)["name"].(string)
				if err := p.cluster.Ref(resource, testbed.Namespace, name).Create(item); err != nil {
					t.Fatal(err)
				}
				names = append(names, name)
			}
		}
		return names
	}
	create("Secret", testbed.Secrets)
	// The controller shows no sign of having seen the clusters, and a verdict on half a fleet looks like any other.
	time.Sleep(time.Second)
	return create("ApplicationSet", testbed.ApplicationSets)
}

// awaitReconciled spares each case the full wait if the controller has stopped.
func (p *parity) awaitReconciled(t *testing.T) {
	t.Helper()
	testbed.Eventually(t, func() error {
		sets, err := testbed.List[testbed.Conditioned](p.cluster, testbed.ApplicationSets, testbed.Namespace)
		for _, set := range sets {
			if len(set.Status.Conditions) == 0 {
				return fmt.Errorf("%s is not reconciled", set.Name)
			}
		}
		return err
	})
}

// verdict waits until the controller has been through a set, and returns its error. An
// unexpected verdict gets time to pass, as the controller can trip over its own stale cache.
func (p *parity) verdict(t *testing.T, name string, expectError bool) (failure error) {
	t.Helper()
	var first time.Time
	testbed.Await(t, p.cluster.Ref(testbed.ApplicationSets, testbed.Namespace, name), func(set testbed.Conditioned) error {
		switch failed := set.Condition("ErrorOccurred"); {
		case failed.Status == "True":
			failure = errors.New(failed.Message)
		case set.Condition("ResourcesUpToDate").Status == "True":
			failure = nil
		default:
			return errors.New("not reconciled")
		}
		if first.IsZero() {
			first = time.Now()
		}
		if (failure != nil) != expectError && time.Since(first) < catchUp {
			return errors.New("not settled")
		}
		return nil
	})
	return failure
}

// generated is all of an Application that its set decides.
type generated struct {
	Metadata struct {
		Name        string            `json:"name"`
		Namespace   string            `json:"namespace"`
		Labels      map[string]string `json:"labels"`
		Annotations map[string]string `json:"annotations"`
		Finalizers  []string          `json:"finalizers"`
	} `json:"metadata"`
	Spec object `json:"spec"`
}

// applications reads the Applications that the sets own.
func (p *parity) applications(t *testing.T, sets ...string) (owned []generated) {
	t.Helper()
	all, err := testbed.List[json.RawMessage](p.cluster, testbed.Applications, testbed.Namespace)
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range all {
		var meta metav1.PartialObjectMetadata
		fromJSON(t, string(text), &meta)
		if owner := metav1.GetControllerOf(&meta); owner != nil && slices.Contains(sets, owner.Name) {
			var app generated
			fromJSON(t, string(text), &app)
			owned = append(owned, app)
		}
	}
	return owned
}

// requireParity counts the sets' Applications. A difference gets time to pass, as the controller may not have seen every cluster.
func (p *parity) requireParity(t *testing.T, result testbed.Result, sets ...string) int {
	t.Helper()
	actual := p.applications(t, sets...)
	if result.Status != 0 {
		t.Fatalf("Argo CD made %d Applications, but Roster says:\n%s", len(actual), result.Stderr)
	}
	var predicted struct {
		Items   []generated
		Unknown []any
	}
	fromJSON(t, result.Stdout, &predicted)
	if len(predicted.Unknown) > 0 {
		t.Errorf("unknown to Roster: %v", predicted.Unknown)
	}
	byName := func(apps []generated) object {
		named := object{}
		for _, app := range apps {
			var fields object
			fromJSON(t, toJSON(t, app), &fields)
			named[app.Metadata.Name] = fields
		}
		return named
	}
	want := byName(predicted.Items)
	differing := differences("", byName(actual), want)
	for start := time.Now(); len(differing) > 0 && time.Since(start) < catchUp; {
		time.Sleep(time.Second)
		actual = p.applications(t, sets...)
		differing = differences("", byName(actual), want)
	}
	if len(predicted.Items) != len(actual) {
		t.Errorf("Argo CD made %d Applications, and Roster %d", len(actual), len(predicted.Items))
	}
	for _, difference := range differing {
		t.Error(difference)
	}
	t.Logf("compared %d Applications", len(actual))
	return len(actual)
}

// differences names the fields that differ. An absent one is not equal to an empty or null one.
func differences(path string, argo, roster object) (found []string) {
	keys := maps.Clone(argo)
	maps.Copy(keys, roster)
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		a, inArgo := argo[key]
		r, inRoster := roster[key]
		aObject, _ := a.(object)
		rObject, _ := r.(object)
		switch at := path + "/" + key; {
		case !inRoster:
			found = append(found, fmt.Sprintf("%s: only Argo CD has it: %v", at, a))
		case !inArgo:
			found = append(found, fmt.Sprintf("%s: only Roster has it: %v", at, r))
		case aObject != nil && rObject != nil:
			found = append(found, differences(at, aObject, rObject)...)
		case !reflect.DeepEqual(a, r):
			found = append(found, fmt.Sprintf("%s:\nArgo CD: %v\nRoster:  %v", at, a, r))
		}
	}
	return found
}

func toJSON(t *testing.T, value any) string {
	t.Helper()
	text, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func toYAML(t *testing.T, value any) string {
	t.Helper()
	text, err := yaml.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func fromJSON(t *testing.T, text string, into any) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), into); err != nil {
		t.Fatalf("%v in: %s", err, text)
	}
}
