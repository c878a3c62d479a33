// Package digest sums up a struct of inputs, to tell whether a stored result still
// holds. It reads every field, so one that is added later cannot be forgotten.
//
// A field tagged `digest:"-"` is left out. That is only for a value that another
// field stands for, as a commit's hash stands for its message.
package digest

import (
	"crypto/sha256"
	"encoding/binary"
	"reflect"
	"regexp"
	"slices"
	"sync"

	"github.com/cespare/xxhash/v2"
)

// Long sums up the inputs of a whole stage.
func Long[T any](inputs *T) [sha256.Size]byte {
	return sha256.Sum256(encoderOf(reflect.TypeFor[T]())(nil, reflect.ValueOf(inputs).Elem()))
}

// Summer makes short sums of many small inputs, such as those of each row. Each goroutine needs its own.
type Summer[T any] struct {
	encode encoder
	buffer []byte
}

// Sum sums up the inputs.
func (s *Summer[T]) Sum(inputs *T) uint64 {
	if s.encode == nil {
		s.encode = encoderOf(reflect.TypeFor[T]())
	}
	s.buffer = s.encode(s.buffer[:0], reflect.ValueOf(inputs).Elem())
	return xxhash.Sum64(s.buffer)
}

// An encoder appends bytes that no other value of its type has.
type encoder func(to []byte, v reflect.Value) []byte

// encoders holds the encoder of each type met so far.
var encoders sync.Map

func encoderOf(t reflect.Type) encoder {
	known, ok := encoders.Load(t)
	if !ok {
		known, _ = encoders.LoadOrStore(t, newEncoder(t))
	}
	return known.(encoder)
}

// newEncoder panics for a type that is not plain data, such as a function or an interface.
func newEncoder(t reflect.Type) encoder {
	switch zero := reflect.Zero(t); {
	case zero.CanInt():
		return func(to []byte, v reflect.Value) []byte { return binary.AppendVarint(to, v.Int()) }
	case zero.CanUint():
		return func(to []byte, v reflect.Value) []byte { return binary.AppendUvarint(to, v.Uint()) }
	}
	switch t.Kind() {
	case reflect.Bool:
		return func(to []byte, v reflect.Value) []byte { return appendFlag(to, v.Bool()) }
	case reflect.String:
		return func(to []byte, v reflect.Value) []byte { return append(appendLength(to, v), v.String()...) }
	case reflect.Array, reflect.Slice:
		return listEncoder(t)
	case reflect.Pointer:
		return pointerEncoder(t)
	case reflect.Map:
		return mapEncoder(t)
	case reflect.Struct:
		return structEncoder(t)
	default:
		panic("digest: " + t.String() + " is not plain data")
	}
}

func appendFlag(to []byte, flag bool) []byte {
	if flag {
		return append(to, 1)
	}
	return append(to, 0)
}

func appendLength(to []byte, v reflect.Value) []byte {
	return binary.AppendUvarint(to, uint64(v.Len()))
}

// listEncoder keeps nil apart from empty, since a nil setting means the default.
func listEncoder(t reflect.Type) encoder {
	item, isBytes, isSlice := encoderOf(t.Elem()), t.Elem().Kind() == reflect.Uint8, t.Kind() == reflect.Slice
	return func(to []byte, v reflect.Value) []byte {
		if isSlice {
			to = appendLength(appendFlag(to, v.IsNil()), v)
		}
		if isBytes && v.CanAddr() {
			return append(to, v.Bytes()...)
		}
		for i := range v.Len() {
			to = item(to, v.Index(i))
		}
		return to
	}
}

// pointerEncoder encodes what is pointed at. A regular expression is its pattern.
func pointerEncoder(t reflect.Type) encoder {
	target := func(to []byte, v reflect.Value) []byte {
		// Regexp.String cannot be called through an unexported field.
		pattern := (*regexp.Regexp)(v.Addr().UnsafePointer()).String()
		return append(binary.AppendUvarint(to, uint64(len(pattern))), pattern...)
	}
	if t != reflect.TypeFor[*regexp.Regexp]() {
		target = encoderOf(t.Elem())
	}
	return func(to []byte, v reflect.Value) []byte {
		if v.IsNil() {
			return appendFlag(to, false)
		}
		return target(appendFlag(to, true), v.Elem())
	}
}

func mapEncoder(t reflect.Type) encoder {
	key, value := encoderOf(t.Key()), encoderOf(t.Elem())
	return func(to []byte, v reflect.Value) []byte {
		var entries [][]byte
		for k, item := range v.Seq2() {
			entries = append(entries, value(key(nil, k), item))
		}
		slices.SortFunc(entries, slices.Compare)
		return append(appendLength(to, v), slices.Concat(entries...)...)
	}
}

func structEncoder(t reflect.Type) encoder {
	fields := make([]encoder, t.NumField())
	for i := range fields {
		if t.Field(i).Tag.Get("digest") != "-" {
			fields[i] = encoderOf(t.Field(i).Type)
		}
	}
	return func(to []byte, v reflect.Value) []byte {
		for i, field := range fields {
			if field != nil {
				to = field(to, v.Field(i))
			}
		}
		return to
	}
}
