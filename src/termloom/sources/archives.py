"""Opening zip containers, Office files among them, within the limits."""

from io import BytesIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from termloom.sources import limits
from termloom.sources.records import Content, UnreadableError

PASSWORD = "it is protected by a password; save a copy without one"
# Office keeps an encrypted file, like one in its formats of 1997, in a compound file.
COMPOUND_FILE = b"\xd0\xcf\x11\xe0"


def open_zip(content: Content) -> ZipFile:
    if content.data.startswith(COMPOUND_FILE):
        if "EncryptedPackage".encode("utf-16-le") in content.data:
            raise UnreadableError(PASSWORD)
        raise UnreadableError("it is in an old Office format; save it as .docx, .xlsx or .pptx")
    archive = ZipFile(BytesIO(content.data))
    limits.check_expansion(unpacked_size(archive), limits.allowance(content))
    return archive


def unpacked_size(archive: ZipFile) -> int:
    return sum(member.file_size for member in archive.infolist())


def read_member(archive: ZipFile, member: ZipInfo) -> bytes:
    if member.flag_bits & 1:
        raise UnreadableError(PASSWORD)
    # zipfile can bound no other method's output.
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise UnreadableError("it is packed by a method other than Deflate; unpack it yourself")
    limits.check_size(member.file_size)
    with archive.open(member) as stream:
        return stream.read(member.file_size)
