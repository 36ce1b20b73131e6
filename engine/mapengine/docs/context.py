"""The analyzed mapping that each section of a review is built from."""

from collections.abc import Iterator

from ..compiler.program import Program
from ..executor.conversion import Conversion
from ..targets.base import Target
from .english.context import PhraseContext
from .entries import EntryBuilder, FieldEntry
from .examples import Examples
from .field_uses import FieldUseFinder
from .inliner import Inliner
from .markup import AnchorAllocator


class ReviewContext:
    def __init__(self, program: Program, conversion: Conversion | None) -> None:
        """`conversion` supplies the examples. Without it there are none."""
        self.program = program
        self.spec = program.spec
        self.conversion = conversion
        self.examples = Examples(program, conversion)
        self.anchors = AnchorAllocator()
        self.inliner = Inliner(program, self.anchors)
        self.use_finder = FieldUseFinder(self.spec)
        self.phrases = PhraseContext(
            self.spec.sources, self.use_finder.find_copied_origins, self.examples.is_boolean_field
        )
        builder = EntryBuilder(self.spec, self.inliner, self.use_finder, self.anchors)
        # The root entry of each output.
        self.documents = [builder.build_document(output) for output in self.spec.outputs.values()]

    def iterate_entries(self) -> Iterator[FieldEntry]:
        for document in self.documents:
            yield from document.walk()

    def get_target(self, entry: FieldEntry) -> Target:
        return self.program.targets[entry.output.name]

    def format_document_title(self, document: FieldEntry) -> str:
        """Return the title of the document's target, with the output's name unless the title identifies it."""
        target = self.get_target(document)
        same_title_count = sum(other.title == target.title for other in self.program.targets.values())
        if same_title_count == 1 and target.list_key:
            return target.title
        return f"{target.title} “{document.output.name}”"
