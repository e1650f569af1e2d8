package reposerver

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
)

// keyWriter builds a Key. Each part is written with its length, so that different parts never give the same bytes.
type keyWriter struct{ parts []byte }

func newKey() *keyWriter { return &keyWriter{make([]byte, 0, 512)} }

// bytes writes only the digest of long data. The length shows which of the two follows.
func (k *keyWriter) bytes(data []byte) {
	const longBytes = 256
	k.parts = binary.AppendUvarint(k.parts, uint64(len(data)))
	if len(data) > longBytes {
		digest := sha256.Sum256(data)
		data = digest[:]
	}
	k.parts = append(k.parts, data...)
}

func (k *keyWriter) text(parts ...string) {
	for _, part := range parts {
		k.bytes([]byte(part))
	}
}

func (k *keyWriter) digest(digest Key) { k.bytes(digest[:]) }

// settings writes values that were decoded from JSON, and so can be encoded again.
func (k *keyWriter) settings(values ...any) {
	data, _ := json.Marshal(values)
	k.bytes(data)
}

func (k *keyWriter) sum() Key { return sha256.Sum256(k.parts) }

func keyOf(values ...any) Key {
	key := newKey()
	key.settings(values...)
	return key.sum()
}
