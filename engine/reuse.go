package engine

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dyetrace/dyetrace/engine/internal/app/install"
	"github.com/dyetrace/dyetrace/engine/internal/store/capture"
	"github.com/dyetrace/dyetrace/engine/internal/study"
	"github.com/dyetrace/dyetrace/engine/result"
)

// keptRuns is how many of the audits' runs the cache holds. The longest unused go first.
const keptRuns = 200

// runMemory spares an audit the runs that it, or an earlier audit, has made with the same inputs.
// A nil runMemory remembers nothing.
type runMemory struct {
	// dir has a folder for each run. It is "" if there is no cache to use.
	dir string
	// afresh passes over what earlier audits left there.
	afresh bool
	// made has this audit's own captures, failed ones too, by key.
	made sync.Map
}

func newRunMemory(afresh bool) *runMemory {
	cache, err := install.Default(nil)
	if err != nil || ownDigest() == "" {
		return &runMemory{}
	}
	// The runs hold the real results of tools, so a cache that others could read is not used.
	dir := filepath.Join(cache.Dir, "audits")
	if errors.Join(os.MkdirAll(dir, 0o755), os.Chmod(dir, 0o700)) != nil {
		return &runMemory{}
	}
	return &runMemory{dir: dir, afresh: afresh}
}

// ownDigest identifies this build, since another may make a run differently. It is "" if the program cannot be read.
var ownDigest = sync.OnceValue(func() string {
	path, err := os.Executable()
	if err != nil {
		return ""
	}
	program, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer program.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, program); err != nil {
		return ""
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
})

func runKey(job study.Job, agent *agentSetup) string {
	parts := []string{ownDigest(), job.ID(), job.Scenario.Inputs(job.Agent), agent.ready.Recipe.Settings.Version, agent.digest()}
	return fmt.Sprintf("%.16x", sha256.Sum256([]byte(strings.Join(parts, "\n"))))
}

// recall enters the runs that need not be made, and counts those that come from an earlier audit.
func (m *runMemory) recall(runs *ledger, agents agentSetups) (earlier int, err error) {
	if m == nil {
		return 0, nil
	}
	var count atomic.Int64
	err = runs.each(func(i int) error {
		job, agent := runs.jobs[i], agents[runs.jobs[i].Agent]
		if runs.runs[i].Status == result.OK || agent.err != nil {
			return nil //nolint:nilerr // the run itself reports an app that could not be set up
		}
		key := runKey(job, agent)
		c, found := m.made.Load(key)
		if !found {
			stored := m.read(key, job.ID())
			if stored == nil || !agent.wouldRepeat(stored, true) {
				return nil
			}
			c = stored
			m.made.Store(key, stored)
			count.Add(1)
		}
		runs.enter(i, c.(*capture.Capture))
		runs.settled[i] = true
		return runs.folder.Captures.Write(c.(*capture.Capture))
	})
	return int(count.Load()), err
}

// read returns nil if the cache has no sound capture under a key.
func (m *runMemory) read(key, id string) *capture.Capture {
	if m.dir == "" || m.afresh {
		return nil
	}
	dir := filepath.Join(m.dir, key)
	c, err := capture.NewStore(dir).Read(id)
	if err != nil {
		return nil
	}
	_ = os.Chtimes(dir, time.Time{}, time.Now()) // at worst it is removed sooner
	return c
}

// remember keeps a run that has just been made. The cache gets only those that tell something,
// so an error is tried again by the next audit. A cache that cannot be written is no error.
func (m *runMemory) remember(job study.Job, agent *agentSetup, c *capture.Capture, made *result.Run) {
	if m == nil || agent.err != nil {
		return
	}
	key := runKey(job, agent)
	m.made.Store(key, c)
	if m.dir == "" || made.Status != result.OK && !strings.HasPrefix(made.Cause, capture.NoLegacySSE) {
		return
	}
	dir := filepath.Join(m.dir, key)
	if os.MkdirAll(dir, 0o700) == nil && capture.NewStore(dir).Write(c) == nil {
		m.prune()
	}
}

func (m *runMemory) prune() {
	entries, _ := os.ReadDir(m.dir) // nothing is removed, then
	var folders []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			folders = append(folders, info)
		}
	}
	slices.SortFunc(folders, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, folder := range folders[min(len(folders), keptRuns):] {
		_ = os.RemoveAll(filepath.Join(m.dir, folder.Name())) // the next audit tries again
	}
}
