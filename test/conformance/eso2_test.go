package conformance

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	corev1 "k8s.io/api/core/v1"
)

// eso2 is the running program in ../eso2. It ends when the tests do, since its input then closes.
var eso2 struct {
	sync.Mutex
	requests  *json.Encoder
	responses *json.Decoder
}

func startESO2(dir string) {
	cmd := exec.Command(build("../eso2", ".", filepath.Join(dir, "eso2")))
	cmd.Stderr = os.Stderr
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		panic(fmt.Sprint(inErr, outErr, err))
	}
	eso2.requests, eso2.responses = json.NewEncoder(in), json.NewDecoder(out)
}

type eso2Response struct {
	Invalid, Failure string
	Secret           *corev1.Secret
}

// askESO2 validates an ExternalSecret. With fetched values, it also runs the template.
func askESO2(external any, fetched map[string][]byte) (response eso2Response) {
	eso2.Lock()
	defer eso2.Unlock()
	err := eso2.requests.Encode(map[string]any{"ExternalSecret": external, "Fetched": fetched})
	if err == nil {
		err = eso2.responses.Decode(&response)
	}
	if err != nil {
		panic(err)
	}
	return response
}

// gives reports whether ESO 2.9 gives this Secret, or fails where it is nil.
func (r eso2Response) gives(secret *corev1.Secret) bool {
	if r.Invalid != "" || secret == nil || r.Secret == nil {
		return r.Invalid == "" && secret == r.Secret
	}
	return maps.EqualFunc(secret.Data, r.Secret.Data, slices.Equal) &&
		maps.Equal(secret.Labels, r.Secret.Labels) && maps.Equal(secret.Annotations, r.Secret.Annotations)
}

func TestESO2CanRefuse(t *testing.T) {
	for _, object := range []string{`{"spec": {}}`, `{"spec": {"dataFrom": [{"extract": {"key": "a"}}], "typo": 1}}`} {
		if askESO2(json.RawMessage(object), nil).Invalid == "" {
			t.Errorf("accepted %s", object)
		}
	}
}
