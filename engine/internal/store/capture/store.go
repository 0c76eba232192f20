package capture

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"github.com/google/renameio/v2"
	"github.com/klauspost/compress/zstd"

	"github.com/dyetrace/dyetrace/engine/internal/support/limits"
)

// Store is a folder of captures, each a zstd file. Runs of one app mostly repeat
// its own prompts, so the first capture of an app's version is also saved as a
// dictionary, against which all its captures are compressed. A published site
// holds plain JSON captures instead, which Read takes too.
type Store struct {
	dir string

	mu       sync.Mutex
	encoders map[string]*zstd.Encoder
	decoders map[uint32]*zstd.Decoder
}

// maxDictionary bounds the memory that each app's dictionary takes.
const maxDictionary = 1 << 20

// NewStore uses the captures in dir.
func NewStore(dir string) *Store {
	return &Store{dir: dir, encoders: map[string]*zstd.Encoder{}, decoders: map[uint32]*zstd.Decoder{}}
}

func (s *Store) path(id string) string { return filepath.Join(s.dir, id+".zst") }

func (s *Store) dictionaryPath(id uint32) string {
	return filepath.Join(s.dir, fmt.Sprintf("%08x.dict", id))
}

// Write stores a capture under its run's id. A crash leaves the whole capture or none.
func (s *Store) Write(c *Capture) error {
	data := pack(c)
	encoder, err := s.encoder(c, data)
	if err != nil {
		return err
	}
	return s.writeFile(s.path(c.Run.ID), encoder.EncodeAll(data, nil))
}

func (s *Store) writeFile(path string, data []byte) error {
	return renameio.WriteFile(path, data, 0o644, renameio.WithTempDir(s.dir))
}

func newEncoder(options ...zstd.EOption) (*zstd.Encoder, error) {
	return zstd.NewWriter(nil, append(options, zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(2*maxDictionary), zstd.WithLowerEncoderMem(true))...)
}

func (s *Store) encoder(c *Capture, data []byte) (*zstd.Encoder, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.encoders[""] == nil {
		plain, err := newEncoder()
		if err != nil {
			return nil, err
		}
		s.encoders[""] = plain
	}
	if c.Failure != nil {
		return s.encoders[""], nil
	}
	app := c.Run.App + "@" + c.Run.Version
	if encoder := s.encoders[app]; encoder != nil {
		return encoder, nil
	}
	dictionary := bytes.Clone(data[:min(len(data), maxDictionary)])
	id := crc32.ChecksumIEEE(dictionary) | 1
	if err := s.writeFile(s.dictionaryPath(id), s.encoders[""].EncodeAll(dictionary, nil)); err != nil {
		return nil, err
	}
	// The fastest level indexes a dictionary several times faster, and finds its long matches as well.
	encoder, err := newEncoder(zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderDictRaw(id, dictionary))
	// A sweep over many versions must not keep an encoder for each.
	const maxEncoders = 32
	for other := range s.encoders {
		if len(s.encoders) >= maxEncoders && other != "" {
			delete(s.encoders, other)
		}
	}
	s.encoders[app] = encoder
	return encoder, err
}

// Read returns the capture of a run. The error is fs.ErrNotExist if there is none.
func (s *Store) Read(id string) (*Capture, error) {
	compressed, err := os.ReadFile(s.path(id))
	if errors.Is(err, fs.ErrNotExist) {
		return s.readPublished(id)
	} else if err != nil {
		return nil, err
	}
	data, err := s.decompress(compressed)
	if err != nil {
		// The cause stays text: a missing dictionary is not a missing capture.
		return nil, fmt.Errorf("%s is damaged: %s", s.path(id), err.Error())
	}
	// Nothing else holds these bytes, and a copy would double the memory that a large run takes.
	c, err := unpack(unsafe.String(unsafe.SliceData(data), len(data)))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.path(id), err)
	}
	return c, nil
}

func (s *Store) decompress(compressed []byte) ([]byte, error) {
	var header zstd.Header
	if err := header.Decode(compressed); err != nil {
		return nil, err
	}
	s.mu.Lock()
	decoder, err := s.decoder(header.DictionaryID)
	s.mu.Unlock()
	if err != nil {
		return nil, err
	}
	return decoder.DecodeAll(compressed, nil)
}

func (s *Store) decoder(id uint32) (*zstd.Decoder, error) {
	if decoder := s.decoders[id]; decoder != nil {
		return decoder, nil
	}
	options := []zstd.DOption{zstd.WithDecoderMaxMemory(2 * limits.CaptureBytes)}
	if id != 0 {
		compressed, err := os.ReadFile(s.dictionaryPath(id))
		if err != nil {
			return nil, err
		}
		plain, err := s.decoder(0)
		if err != nil {
			return nil, err
		}
		dictionary, err := plain.DecodeAll(compressed, nil)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", s.dictionaryPath(id), err)
		}
		options = append(options, zstd.WithDecoderDictRaw(id, dictionary))
	}
	decoder, err := zstd.NewReader(nil, options...)
	s.decoders[id] = decoder
	return decoder, err
}

// IDs lists the runs that have a capture, in order.
func (s *Store) IDs() ([]string, error) {
	entries, err := os.ReadDir(s.dir)
	var ids []string
	for _, entry := range entries {
		if name := entry.Name(); !strings.HasPrefix(name, ".") && filepath.Ext(name) != ".dict" {
			ids = append(ids, strings.TrimSuffix(name, filepath.Ext(name)))
		}
	}
	slices.Sort(ids)
	return ids, err
}
