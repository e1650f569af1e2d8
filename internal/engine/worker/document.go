package worker

import (
	"encoding/binary"
	"fmt"
	"math"
)

// Document carries template data to a worker with its exact Go types, which decide what a template
// function accepts and prints. JSON would turn an integer into a float and a map of strings into a general
// map, and gob would turn an empty list into a nil one.
type Document map[string]any

// The tag before each encoded value.
const (
	tagNull byte = iota
	tagFalse
	tagTrue
	tagInteger
	tagFloat
	tagString
	tagList
	tagMap
	tagStringList
	tagStringMap
	tagMapList
)

// GobEncode implements gob.GobEncoder.
func (d Document) GobEncode() ([]byte, error) {
	var e encoder
	e.value(map[string]any(d))
	return e.data, e.err
}

// GobDecode implements gob.GobDecoder.
func (d *Document) GobDecode(data []byte) error {
	*d, _ = (&decoder{data: data}).value().(map[string]any)
	return nil
}

type encoder struct {
	data []byte
	err  error
}

func (e *encoder) value(value any) {
	switch v := value.(type) {
	case nil:
		e.data = append(e.data, tagNull)
	case bool:
		tag := tagFalse
		if v {
			tag = tagTrue
		}
		e.data = append(e.data, tag)
	case int64:
		e.number(tagInteger, uint64(v))
	case float64:
		e.number(tagFloat, math.Float64bits(v))
	case string:
		e.string(v)
	case []any:
		encodeList(e, tagList, v, e.value)
	case []string:
		encodeList(e, tagStringList, v, e.string)
	case []map[string]any:
		encodeList(e, tagMapList, v, func(item map[string]any) { e.value(item) })
	case map[string]any:
		encodeMap(e, tagMap, v, e.value)
	case map[string]string:
		encodeMap(e, tagStringMap, v, e.string)
	default:
		e.err = fmt.Errorf("template data cannot hold a %T", value)
	}
}

func (e *encoder) number(tag byte, n uint64) { e.data = binary.AppendUvarint(append(e.data, tag), n) }

func (e *encoder) string(text string) {
	e.number(tagString, uint64(len(text)))
	e.data = append(e.data, text...)
}

// length is 0 for a nil list or map, and otherwise one more than its length.
func (e *encoder) length(tag byte, length int, isNil bool) {
	if isNil {
		length = -1
	}
	e.number(tag, uint64(length+1))
}

func encodeList[T any](e *encoder, tag byte, items []T, encode func(T)) {
	e.length(tag, len(items), items == nil)
	for _, item := range items {
		encode(item)
	}
}

func encodeMap[T any](e *encoder, tag byte, fields map[string]T, encode func(T)) {
	e.length(tag, len(fields), fields == nil)
	for key, value := range fields {
		e.string(key)
		encode(value)
	}
}

// decoder trusts its input, which the same binary wrote.
type decoder struct{ data []byte }

func (d *decoder) value() any {
	tag := d.data[0]
	d.data = d.data[1:]
	switch tag {
	case tagFalse, tagTrue:
		return tag == tagTrue
	case tagInteger:
		return int64(d.number())
	case tagFloat:
		return math.Float64frombits(d.number())
	case tagString:
		length := d.number()
		text := string(d.data[:length])
		d.data = d.data[length:]
		return text
	case tagList:
		return decodeList[any](d)
	case tagStringList:
		return decodeList[string](d)
	case tagMapList:
		return decodeList[map[string]any](d)
	case tagMap:
		return decodeMap[any](d)
	case tagStringMap:
		return decodeMap[string](d)
	}
	return nil
}

func (d *decoder) number() uint64 {
	n, size := binary.Uvarint(d.data)
	d.data = d.data[size:]
	return n
}

func decodeList[T any](d *decoder) []T {
	length := d.number()
	if length == 0 {
		return nil
	}
	items := make([]T, length-1)
	for i := range items {
		items[i], _ = d.value().(T)
	}
	return items
}

func decodeMap[T any](d *decoder) map[string]T {
	length := d.number()
	if length == 0 {
		return nil
	}
	fields := make(map[string]T, length-1)
	for range length - 1 {
		key, _ := d.value().(string)
		fields[key], _ = d.value().(T)
	}
	return fields
}
