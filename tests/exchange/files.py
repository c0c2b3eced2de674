"""Rosters of the same two children, in the shapes that other programs write."""

import io
import zipfile

from openpyxl import Workbook

EXCEL = """\
Year 3 register;;;
;;;
Student ID;Name;Email;Born
007;O'Hara, Zoë;zoe@example.org;01/02/2019
012;Núñez, José;jose@example.org;03/04/2019
"""
CLASSROOM = """\
Last Name,First Name,Email Address,Spellings,Reading log
Date,,,"Oct 3, 2026",
Points,,,10,100
Class average,,,8.5,
O'Hara,Zoë,zoe@example.org,9,
Núñez,José,jose@example.org,8,Missing
"""
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Spellings (311),Current Score
,,,,,Manual Posting,
    Points Possible,,,,,10.00,(read only)
"O'Hara, Zoë",5501,007,zoe@example.org,Year 3,9.00,90.00
"Núñez, José",5502,012,jnunez,Year 3,EX,
"Student, Test",5599,,4c96f8dbf9,Year 3,,
"""
MOODLE = """\
"First name","Last name","ID number",Institution,Department,"Email address","Last downloaded from this course"
Zoë,O'Hara,007,,,zoe@example.org,1790000000
José,Núñez,012,,,jose@example.org,1790000000
"""
USERS = """\
sourcedId,status,dateLastModified,enabledUser,orgSourcedIds,role,username,givenName,familyName,identifier,email,grades
u1,,,true,"s1,s2",student,zoe,Zoë,O'Hara,007,zoe@example.org,03
t1,,,true,s1,teacher,rivera,Ana,Rivera,900,ana@example.org,
u2,,,false,s1,student,jose,José,Núñez,012,jose@example.org,03
p1,,,true,s1,guardian,pat,Pat,O'Hara,,pat@example.org,
p2,,,true,s1,relative,lou,Lou,O'Hara,,,
u3,tobedeleted,,true,s1,student,gone,Gus,Gone,013,,03
"""
# Version 1.2 keeps roles out of users.csv.
USERS_1_2 = """\
sourcedId,status,dateLastModified,enabledUser,username,givenName,familyName,identifier,email
u1,,,true,zoe,Zoë,O'Hara,007,zoe@example.org
u2,,,true,jose,José,Núñez,012,jose@example.org
u4,,,true,ming,小明,王,,
u5,,,true,moe,Moe,Moved,015,
t1,,,true,rivera,Ana,Rivera,900,ana@example.org
p1,,,true,pat,Pat,O'Hara,,pat@example.org
"""
CLASSES = """\
sourcedId,status,dateLastModified,title,classCode,classType
c1,,,English,3A,scheduled
c2,,,English,3B,scheduled
c3,,,Choir,,scheduled
"""
ENROLLMENTS = """\
sourcedId,status,dateLastModified,classSourcedId,schoolSourcedId,userSourcedId,role,primary,beginDate,endDate
e1,,,c1,s1,t1,teacher,true,,
e2,,,c1,s1,u1,student,false,2019-09-01,2020-07-20
e3,,,c1,s1,u2,student,false,2019-09-01,2020-07-20
e4,,,c1,s1,u5,student,false,2019-09-01,2019-10-15
e5,tobedeleted,,c1,s1,u4,student,false,,
e6,,,c2,s1,u4,student,false,,
e7,,,c3,s1,u1,student,false,,
"""


def zipped(members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(file := io.BytesIO(), "w", method) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return file.getvalue()


def oneroster(folder="", **changed):
    files = {"users": USERS_1_2, "classes": CLASSES, "enrollments": ENROLLMENTS} | changed
    return zipped({f"{folder}{name}.csv": text for name, text in files.items()})


def workbook(*rows, id_format="General"):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    for cell in book.active["A"]:
        cell.number_format = id_format
    book.save(saved := io.BytesIO())
    return saved.getvalue()
