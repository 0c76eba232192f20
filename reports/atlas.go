package reports

import (
	"bytes"
	"cmp"
	"errors"
	"slices"

	"github.com/dyetrace/dyetrace/engine/result"
)

// Atlas gives the pages, the feed and the data of an atlas, by their paths. The same Atlas gives the same bytes.
func Atlas(atlas *result.Atlas) (map[string][]byte, error) {
	site := &atlasSite{Atlas: atlas, files: map[string][]byte{}, byID: map[string]*behaviourView{}}
	for _, b := range atlas.Behaviours {
		site.byID[b.ID] = site.newBehaviourView(b)
		site.behaviours = append(site.behaviours, site.byID[b.ID])
	}
	site.addQuestions()
	site.addChanges()
	err := errors.Join(
		site.write("index.html", "front", site.frontView()), site.write("compare.html", "compare", site.compareView()),
		site.write("changes.html", "changes", site.changesView()), site.writeFeed(), site.writeData(),
	)
	for _, q := range site.questions {
		err = errors.Join(err, site.write(q.Path, "question", q))
	}
	for _, client := range slices.Concat(atlas.Clients, atlas.Gateways) {
		err = errors.Join(err, site.write(clientPath(client), "client", site.clientView(client)))
	}
	for _, b := range site.behaviours {
		err = errors.Join(err, site.write(b.Path, "behaviour", b))
	}
	return site.files, err
}

// atlasSite is an atlas on its way into files.
type atlasSite struct {
	*result.Atlas
	behaviours []*behaviourView
	byID       map[string]*behaviourView
	questions  []*questionView
	changes    []changeView
	files      map[string][]byte
}

// subjectsOf lists those who could answer a question.
func (s *atlasSite) subjectsOf(q result.Question) []result.Client {
	if q.OfGateways {
		return s.Gateways
	}
	return s.Clients
}

// questionsOf lists the questions about gateways, or else those about clients.
func (s *atlasSite) questionsOf(gateways bool) []*questionView {
	return slices.DeleteFunc(slices.Clone(s.questions), func(q *questionView) bool { return q.OfGateways != gateways })
}

// subfolder leads from a page in one of the site's folders to its root.
const subfolder = "../"

func (s *atlasSite) frame(title, description, root string) frame {
	return frame{Title: title, Question: description, InAtlas: true, Root: root, Generator: s.Generator}
}

func (s *atlasSite) write(path, template string, view any) error {
	var out bytes.Buffer
	err := writePage(&out, template, view)
	s.files[path] = out.Bytes()
	return err
}

// behaviourView is a scenario's page, which holds the evidence that the other pages link to.
type behaviourView struct {
	frame
	*result.Behaviour
	// Title is the scenario's, or its name. Path is the page's own.
	Title, Path string
	// View is nil if there are only histories.
	View *pageView
	// Asks are the questions that it answers. Bands has a figure for each marker, if it has histories and no question.
	Asks  []*questionView
	Bands []bandFigure
}

func (s *atlasSite) newBehaviourView(b *result.Behaviour) *behaviourView {
	v := &behaviourView{Behaviour: b, Title: cmp.Or(b.Title, b.Name), Path: "behaviours/" + b.ID + ".html", Bands: markerBands(b)}
	v.frame = s.frame(v.Title, b.StudyTitle, subfolder)
	if b.Page != nil {
		v.View = newPageView(b.Page, subfolder+b.Folder+"/")
	}
	return v
}
