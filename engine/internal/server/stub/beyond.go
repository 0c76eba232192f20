package stub

import (
	"time"

	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

// appSide is what the app has got from the gateway before a stub. A gateway may fetch
// the tools early or keep them, so the stub's own traffic does not say when the app has them.
type appSide struct {
	// These are as in State.
	contacted, ready          time.Duration
	pages                     int
	morePages, wrongTransport bool
	// listings counts the first pages that the app's current process asked for. toolsVersion is the stub's, as of the latest.
	listings, toolsVersion int
	// tools has the entries of every page.
	tools []jsondoc.Value
}

// StandBehindGateway makes the stub's State that of the messages which Overhear is given.
func (s *Stub) StandBehindGateway() { s.beyond = &appSide{} }

// Overhear takes a message between the app and the gateway, before it is passed on.
func (s *Stub) Overhear(message jsondoc.Doc, fromApp bool) {
	tools, greeted := message.Get("result.tools"), message.Get("result.capabilities").Exists()
	s.update(func(*State) {
		switch side := s.beyond; {
		case fromApp:
			s.stamp(&side.contacted)
			if message.Get("method").Str == declaration.Tools.ListMethod() && message.Get("params.cursor").Str == "" {
				side.listings, side.toolsVersion = side.listings+1, s.toolsVersion
			}
		case tools.IsArray():
			side.pages, side.morePages, side.tools = side.pages+1, message.Get("result.nextCursor").Str != "", append(side.tools, tools.Array()...)
			if side.listings == 1 || side.ready == 0 {
				side.ready = s.now()
			}
		case greeted && !s.Declared.OffersTools():
			s.stamp(&side.ready)
		}
	})
}

// OverhearWrongTransport notes that the app has tried streamable HTTP on a gateway that offers legacy SSE.
func (s *Stub) OverhearWrongTransport() { s.update(func(*State) { s.beyond.wrongTransport = true }) }

// Renamed has the names that a gateway has given to tools, by their keys.
func (s *Stub) Renamed() map[string]string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.beyond == nil {
		return nil
	}
	renamed, _ := s.Declared.Renamed(s.beyond.tools)
	return renamed
}
