package page

import (
	"bufio"
	"encoding/json"
	"os"
	"os/exec"
	"testing"
	"time"
)

// browser is one tab of a headless Chromium, driven by the DevTools protocol over a pipe.
type browser struct {
	requests  *os.File
	responses *os.File
	reader    *bufio.Reader
	session   string
	lastID    int

	loaded   bool
	fetched  []string // every URL that the tab asked for
	problems []string // uncaught exceptions, dialogs, and errors in the console
}

type object = map[string]any

type message struct {
	ID             int
	Method         string
	Params, Result json.RawMessage
	Error          json.RawMessage
}

func startBrowser(t *testing.T) *browser {
	t.Helper()
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--disable-dev-shm-usage", "--host-resolver-rules=MAP * ~NOTFOUND",
		"--remote-debugging-pipe", "--user-data-dir=" + profileDir(t),
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // it does not start as root otherwise
	}
	theirRequests, requests, err := os.Pipe()
	must(t, err)
	responses, theirResponses, err := os.Pipe()
	must(t, err)
	cmd := exec.Command("chromium", args...)
	cmd.ExtraFiles = []*os.File{theirRequests, theirResponses}
	if err := cmd.Start(); err != nil {
		t.Fatalf("run `make -C test chromium`: %v", err)
	}
	_, _ = theirRequests.Close(), theirResponses.Close()
	t.Cleanup(func() {
		_ = requests.Close() // Chromium ends with its pipe
		defer time.AfterFunc(30*time.Second, func() { _ = cmd.Process.Kill() }).Stop()
		_, _ = cmd.Wait(), responses.Close()
	})

	b := &browser{requests: requests, responses: responses, reader: bufio.NewReader(responses)}
	var tab struct{ TargetID, SessionID string }
	b.call(t, "Target.createTarget", object{"url": "about:blank"}, &tab)
	b.call(t, "Target.attachToTarget", object{"targetId": tab.TargetID, "flatten": true}, &tab)
	b.session = tab.SessionID
	for _, domain := range []string{"Page", "Runtime", "Network", "Log"} {
		b.call(t, domain+".enable", nil, nil)
	}
	b.call(t, "Emulation.setFocusEmulationEnabled", object{"enabled": true}, nil)
	return b
}

// profileDir is not t.TempDir, which fails the test if one of Chromium's helpers still writes there at the end.
func profileDir(t *testing.T) string {
	dir, err := os.MkdirTemp("", "roster-chromium")
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

func (b *browser) call(t *testing.T, method string, params object, result any) {
	t.Helper()
	b.lastID++
	request := object{"id": b.lastID, "method": method}
	if params != nil {
		request["params"] = params
	}
	if b.session != "" {
		request["sessionId"] = b.session
	}
	data, err := json.Marshal(request)
	must(t, err)
	_, err = b.requests.Write(append(data, 0))
	must(t, err)
	response := b.receive(t)
	for response.ID != b.lastID {
		response = b.receive(t)
	}
	if response.Error != nil {
		t.Fatalf("%s: %s", method, response.Error)
	}
	if result != nil {
		must(t, json.Unmarshal(response.Result, result))
	}
}

func (b *browser) receive(t *testing.T) (m message) {
	t.Helper()
	must(t, b.responses.SetReadDeadline(time.Now().Add(3*time.Minute)))
	data, err := b.reader.ReadBytes(0)
	must(t, err)
	must(t, json.Unmarshal(data[:len(data)-1], &m))
	switch m.Method {
	case "Page.loadEventFired":
		b.loaded = true
	case "Network.requestWillBeSent":
		var event struct{ Request struct{ URL string } }
		must(t, json.Unmarshal(m.Params, &event))
		b.fetched = append(b.fetched, event.Request.URL)
	case "Runtime.exceptionThrown", "Log.entryAdded", "Page.javascriptDialogOpening":
		b.problems = append(b.problems, string(m.Params))
	}
	return m
}

// open loads a file. The test fails if the page asks for anything else, or has an error.
func (b *browser) open(t *testing.T, file string, width, height int) {
	t.Helper()
	b.call(t, "Emulation.setDeviceMetricsOverride", object{"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false}, nil)
	b.checkPage(t)
	// A change of the fragment alone would load nothing.
	for _, url := range []string{"about:blank", "file://" + file} {
		b.loaded, b.fetched, b.problems = false, nil, nil
		b.call(t, "Page.navigate", object{"url": url}, nil)
		for !b.loaded {
			b.receive(t)
		}
	}
	t.Cleanup(func() { b.checkPage(t) })
}

func (b *browser) checkPage(t *testing.T) {
	if len(b.fetched) > 1 || len(b.problems) > 0 {
		t.Errorf("the page asked for %q, and has the problems %q", b.fetched, b.problems)
	}
}

// evaluate returns an expression's value as a string.
func (b *browser) evaluate(t *testing.T, expression string) string {
	t.Helper()
	var reply struct {
		Result           struct{ Value string }
		ExceptionDetails json.RawMessage
	}
	b.call(t, "Runtime.evaluate", object{"expression": "String(" + expression + ")"}, &reply)
	if reply.ExceptionDetails != nil {
		t.Fatalf("%s: %s", expression, reply.ExceptionDetails)
	}
	return reply.Result.Value
}

var keyCodes = map[string]int{
	"Tab": 9, "Enter": 13, "Escape": 27, " ": 32, "PageDown": 34, "End": 35, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40,
}

func (b *browser) press(t *testing.T, keys ...string) {
	t.Helper()
	for _, key := range keys {
		event := object{"type": "keyDown", "key": key, "windowsVirtualKeyCode": keyCodes[key]}
		if len(key) == 1 {
			event["text"] = key
		} else if key == "Enter" {
			event["text"] = "\r"
		}
		b.call(t, "Input.dispatchKeyEvent", event, nil)
		b.call(t, "Input.dispatchKeyEvent", object{"type": "keyUp", "key": key, "windowsVirtualKeyCode": keyCodes[key]}, nil)
	}
}

func (b *browser) preferColours(t *testing.T, scheme string) {
	t.Helper()
	b.call(t, "Emulation.setEmulatedMedia", object{"features": []object{{"name": "prefers-color-scheme", "value": scheme}}}, nil)
}

func (b *browser) screenshot(t *testing.T) []byte {
	t.Helper()
	var image struct{ Data []byte }
	b.call(t, "Page.captureScreenshot", nil, &image)
	return image.Data
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
