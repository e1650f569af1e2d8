package e2e

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	"sigs.k8s.io/yaml"

	"github.com/argocd-roster/roster/test/e2e/testbed"
)

const (
	admitFolder       = "internal/kube/admit"
	mutationsPerRound = 400
)

// mutation is one edit of a valid manifest, and what an API server answers. TestRecordedAnswers replays it.
type mutation struct {
	Object       int    `json:"object"` // its index in objects.yaml
	IsUpdate     bool   `json:"update,omitempty"`
	IsServerSide bool   `json:"serverSide,omitempty"`
	Edit         object `json:"edit"` // one operation of a JSON patch
	IsRefused    bool   `json:"refused,omitempty"`
}

// TestMutations puts seeded edits of valid manifests to an API server: as new objects and as updates, with each kind
// of apply. It records the answers, and then holds Roster to them. MUTATION_SEED picks other edits.
func TestMutations(t *testing.T) {
	seed, _ := strconv.ParseUint(os.Getenv("MUTATION_SEED"), 10, 64)
	random := rand.New(rand.NewPCG(seed, 0))
	folder := filepath.Join(testbed.Root(t), admitFolder)
	objects := readObjects(t, filepath.Join(folder, "testdata", "objects.yaml"))
	var lines []string
	for _, isServerSide := range []bool{false, true} {
		t.Run(fmt.Sprint("server-side ", isServerSide), func(t *testing.T) {
			cluster := testbed.StartCluster(t, "mutations")
			cluster.Apply(t, toJSON(t, objects[0]))
			cluster.Kubectl(t, "wait", "--for=condition=Established", "crd", "--all")
			for _, isUpdate := range []bool{false, true} {
				round := mutate(random, objects, mutation{IsUpdate: isUpdate, IsServerSide: isServerSide})
				if isUpdate {
					for _, valid := range objects[1:] {
						requireStatus(t, cluster.TryApply(t, toJSON(t, valid), applyFlags(isServerSide)...), 0)
					}
				}
				askAll(t, cluster, objects, round)
				for _, m := range round {
					lines = append(lines, toJSON(t, m))
				}
			}
		})
	}
	if t.Failed() {
		return
	}
	body := strings.Join(lines, "\n") + "\n"
	header := fmt.Sprintf("# Recorded from Kubernetes %s by `make e2e`. Do not edit. sha256:%x\n", testbed.Kubernetes, sha256.Sum256([]byte(body)))
	if err := os.WriteFile(filepath.Join(folder, "testdata", "answers.jsonl"), []byte(header+body), 0o600); err != nil {
		t.Fatal(err)
	}
	replay := testbed.Try(t, exec.Command("go", "-C", folder, "test", "-count=1", "-v", "-run=TestRecordedAnswers"))
	t.Log(replay.Stdout)
	requireStatus(t, replay, 0)
}

func readObjects(t *testing.T, file string) (objects []object) {
	t.Helper()
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	for document := range strings.SplitSeq(string(text), "---\n") {
		var decoded object
		if err := yaml.Unmarshal([]byte(document), &decoded); err != nil {
			t.Fatal(err)
		}
		objects = append(objects, decoded)
	}
	return objects
}

func applyFlags(isServerSide bool) []string {
	if isServerSide {
		return []string{"--server-side", "--force-conflicts"}
	}
	return nil
}

func askAll(t *testing.T, cluster *testbed.Cluster, objects []object, round []mutation) {
	const atOnce = 3
	var all sync.WaitGroup
	for first := range atOnce {
		all.Go(func() {
			for i := first; i < len(round); i += atOnce {
				m := &round[i]
				patch, _ := jsonpatch.DecodePatch([]byte(toJSON(t, []object{m.Edit})))
				edited, err := patch.Apply([]byte(toJSON(t, objects[m.Object])))
				if err != nil {
					t.Errorf("%+v: %v", m, err)
				}
				answer := cluster.TryApply(t, string(edited), append(applyFlags(m.IsServerSide), "--dry-run=server")...)
				m.IsRefused = answer.Status != 0
				t.Logf("%s: %s", toJSON(t, m), strings.TrimSpace(answer.Stderr[max(0, len(answer.Stderr)-300):]))
			}
		})
	}
	all.Wait()
}

// node is any value within a manifest.
type node struct {
	object  int
	pointer string
	value   any
	inList  bool
}

func nodesOf(parent node) (nodes []node) {
	add := func(key string, value any, inList bool) {
		child := node{parent.object, parent.pointer + "/" + strings.ReplaceAll(key, "/", "~1"), value, inList}
		nodes = slices.Concat(nodes, []node{child}, nodesOf(child))
	}
	switch value := parent.value.(type) {
	case object:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			add(key, value[key], false)
		}
	case []any:
		for i, item := range value {
			add(strconv.Itoa(i), item, true)
		}
	}
	return nodes
}

// mutate draws each edit from all the values of all objects alike. It knows nothing of their kinds.
func mutate(random *rand.Rand, objects []object, like mutation) (round []mutation) {
	var nodes []node
	for i := 1; i < len(objects); i++ {
		nodes = append(nodes, nodesOf(node{object: i, value: objects[i]})...)
	}
	if like.IsUpdate { // with another identity, it would be a new object
		identity := []string{"/apiVersion", "/kind", "/metadata", "/metadata/name"}
		nodes = slices.DeleteFunc(nodes, func(n node) bool { return slices.Contains(identity, n.pointer) })
	}
	for range mutationsPerRound {
		n := nodes[random.IntN(len(nodes))]
		edits := editsOf(n)
		like.Object, like.Edit = n.object, edits[random.IntN(len(edits))]
		round = append(round, like)
	}
	return round
}

func editsOf(n node) []object {
	edits := []object{{"op": "remove", "path": n.pointer}}
	if n.inList {
		edits = append(edits, object{"op": "copy", "from": n.pointer, "path": n.pointer})
	} else {
		edits = append(edits, object{"op": "move", "from": n.pointer, "path": n.pointer + "s"})
	}
	var values []any
	switch value := n.value.(type) {
	case string:
		values = []any{"", 8080, value + "x", strings.ToUpper(value), value + "_1+", value + ".a", "9" + value, strings.Repeat("a", 64), nil}
	case float64:
		values = []any{-1, 0, value + 1, value - 1, 70000, 1.5, fmt.Sprint(value), nil}
	case bool:
		values = []any{!value, fmt.Sprint(value), nil}
	case []any:
		values = []any{[]any{}, value[0], nil}
	case object:
		values = []any{object{}, []any{value}, nil}
	}
	for _, value := range values {
		edits = append(edits, object{"op": "replace", "path": n.pointer, "value": value})
	}
	return edits
}
