package tree

import "sync"

// KeptRenders carries finished renders from one session to the next, so that an edit renders only what reads the
// edited file. The zero value is empty, and a nil one keeps nothing.
type KeptRenders struct {
	mutex        sync.Mutex
	used, unused map[renderKey]finishedRender // since the last call of DropUnused
}

// DropUnused forgets the renders that no session has asked for since the last call.
func (k *KeptRenders) DropUnused() {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	k.unused, k.used = k.used, nil
}

func (k *KeptRenders) get(key renderKey) (render finishedRender, isKept bool) {
	if k == nil {
		return render, false
	}
	k.mutex.Lock()
	render, isKept = k.used[key]
	if !isKept {
		render, isKept = k.unused[key]
	}
	k.mutex.Unlock()
	if isKept {
		k.put(key, render)
	}
	return render, isKept
}

func (k *KeptRenders) put(key renderKey, render finishedRender) {
	if k == nil {
		return
	}
	k.mutex.Lock()
	defer k.mutex.Unlock()
	if k.used == nil {
		k.used = map[renderKey]finishedRender{}
	}
	k.used[key] = render
}
